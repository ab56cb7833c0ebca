local ca = require "clarray"
local support = require "spec.support"

describe("tostring", function()
  it("lays numbers out as NumPy does", function()
    for expected, array in pairs {
      ["array([  1, -20], dtype=int64)"] = ca.array { 1, -20 },
      ["array([ true, false], dtype=bool)"] = ca.array { true, false },
      ["array([ 1.5, -2. ,  nan, -inf], dtype=float64)"] = ca.array { 1.5, -2, 0 / 0, -1 / 0 },
      ["array([0.1       , 0.33333334], dtype=float32)"] = ca.array({ 0.1, 1 / 3 }, { dtype = "float32" }),
      ["array([1.0e-07, 2.5e+00], dtype=float64)"] = ca.array { 1e-7, 2.5 },
      ["array([ 1.+2.5i, -3.-1.i ], dtype=complex128)"] = ca.array { ca.complex(1, 2.5), ca.complex(-3, -1) },
      ["array([18446744073709551615], dtype=uint64)"] = ca.array({ -1 }, { dtype = "uint64" }),
      ["array(5, dtype=int64)"] = ca.array(5),
      ["array([], shape={2, 0}, dtype=float64)"] = ca.zeros { 2, 0 },
      ["array([[[1],\n        [2]],\n\n       [[3],\n        [4]]], dtype=int64)"] = ca.range(1, 4):reshape { 2, 2, 1 },
    } do
      assert.equal(expected, tostring(array))
    end
  end)

  it("wraps long rows", function()
    assert.equal(
      "array([100, 101, 102, 103, 104, 105, 106, 107, 108, 109, 110, 111, 112,\n       113, 114], dtype=int64)",
      tostring(ca.range(100, 114))
    )
  end)

  it("reads back only the edges of a large array", function()
    local large, text = ca.range(1, 2000000):reshape { 2, -1 }, nil
    assert.equal(12 * 8, support.counted(function()
      text = tostring(large)
    end).bytes_read)
    assert.equal([[
array([[      1,       2,       3, ...,  999998,  999999, 1000000],
       [1000001, 1000002, 1000003, ..., 1999998, 1999999, 2000000]] .. "]]," .. [[

      shape={2, 1000000}, dtype=int64)]], text)
    local around_the_gap = "[      3, 1000003],\n       ...,\n       [ 999998, 1999998]"
    assert.truthy(tostring(large:transpose()):find(around_the_gap, 1, true))
  end)

  it("is the same under a locale with decimal commas", function()
    assert.truthy(os.setlocale "de_DE.UTF-8")
    local texts = { tostring(ca.array { 0.5, 1.25 } * 1.5), tostring(ca.complex(0.5, -1.5)) }
    os.setlocale "C"
    assert.same({ "array([0.75 , 1.875], dtype=float64)", "0.5-1.5i" }, texts)
  end)
end)
