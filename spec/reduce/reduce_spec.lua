local ca = require "clarray"
local support = require "spec.support"
local check_shapes = require "spec.reduce.cases"
local same, fails = support.same, support.fails

local nan = 0 / 0
local SHAPES = { { 1 }, { 17 }, { 70001 }, { 3, 1025 }, { 40000, 3 }, { 5, 33, 17 }, { 2, 700, 36 }, { 40, 1100 },
  { 37, 512 } }

describe("reductions", function()
  it("fold every axis of every shape", function()
    support.in_both_shapes(function()
      check_shapes(SHAPES)
    end)
  end)

  it("do so with small groups and 64-bit indices", function()
    support.tuned({ cpu_shaped = false, group = 32, wide_index = true }, function()
      check_shapes { { 9001 }, { 3001, 3 } }
    end)
  end)

  it("give Lua values over everything", function()
    local m = ca.array { { 3, -1, 4 }, { 0, 5, -1 } }
    assert.same({ 10, 0, -1, 5, 2, 5, true, false, 5 }, {
      m:sum(), m:prod(), m:min(), m:max(), m:argmin(), m:argmax(), m:any(), m:all(), m:count_nonzero(),
    })
    assert.equal("integer", math.type(m:sum()))
    same({ 10 / 6, 53 / 9, math.sqrt(106 / 15) }, { m:mean(), m:var(), m:std { ddof = 1 } }, 1e-15)
    assert.equal(4, m:transpose():argmax())
    assert.equal(7, ca.sum(7))
  end)

  it("take several axes and keep them on request", function()
    local cube = ca.range(1, 24):reshape { 2, 3, 4 }:eval()
    same({ 68, 100, 132 }, cube:sum { axis = { 1, 3 } })
    same({ 78, 222 }, cube:transpose { 1, 3, 2 }:sum { axis = { -1, -2 } })
    assert.same({ 2, 1, 4 }, cube:max { axis = 2, keepdims = true }.shape)
    same({ { { 12.5 } } }, cube:mean { keepdims = true })
    same({ { 1.25, 1.25, 1.25 }, { 1.25, 1.25, 1.25 } }, cube:var { axis = 3 })
    fails("sum: axis 4 is out of range for shape {2, 3, 4}", function() cube:sum { axis = 4 } end)
    fails("std: unknown option 'dim'; the options are axis, keepdims, ddof", function() cube:std { dim = 1 } end)
    fails("expected a table of options", function() cube:sum(1) end)
  end)

  it("give a transposed view's results in its own order", function()
    local turned = ca.range(1, 24):reshape { 2, 3, 4 }:eval():transpose { 3, 1, 2 }
    same({ { 15, 51 }, { 18, 54 }, { 21, 57 }, { 24, 60 } }, turned:sum { axis = 3 })
    same({ 21, 22, 23, 24 }, turned:max { axis = { 2, 3 } })
    same({ { 1, 1, 1 }, { 1, 1, 1 } }, turned:flip(1):argmax { axis = 1 })
  end)

  it("give the first place where nothing beats the least number", function()
    local least = ca.full({ 40, 3 }, math.mininteger):eval()
    same({ 1, 1, 1 }, least:argmax { axis = 1 })
    same(support.list(40, function() return 1 end), least:argmax { axis = 2 })
  end)

  it("find an extreme anywhere in a long run of bytes", function()
    for _, place in ipairs { 1, 255, 256, 257, 1000 } do
      local bytes = ca.frombytes(("\7"):rep(place - 1) .. "\9" .. ("\7"):rep(1000 - place), { dtype = "uint8" })
      same({ 9, place }, { bytes:max(), (bytes + bytes):eval():argmax() })
    end
  end)

  it("work on every dtype", function()
    for _, dtype in ipairs(support.dtypes) do
      local a = ca.array({ 0, 100, 0, 100, 90 }, { dtype = dtype })
      same(dtype == "bool" and { 3, false } or { 290, 0 }, { a:sum(), a:min() }, 0, dtype)
    end
    local z = ca.array { ca.complex(1, 2), ca.complex(1, 3), ca.complex(0, 9) }
    same({ ca.complex(-45, -45), 2, 88 / 9 }, { z:prod(), z:argmax(), z:var() }, 1e-15)
    assert.equal(-1, ca.array({ 1, -1 }, { dtype = "uint64" }):max())
    assert.equal(1, ca.full(40, math.mininteger):argmax())
  end)

  it("propagate NaN", function()
    local a = ca.zeros(70000)
    a[40000], a[50000] = nan, nan
    same({ nan, nan, nan, 40000, 40000 }, { a:max(), a:min(), a:sum(), a:argmin(), a:argmax() })
    same(nan, ca.max { 1, nan })
  end)

  it("handle empty arrays", function()
    local empty = ca.zeros { 0, 2 }
    same({ 0, 1, false, true }, { empty:sum(), empty:prod(), empty:any(), empty:all() })
    same({ nan, nan }, { empty:mean(), empty:var() })
    same({ 0, 0 }, empty:sum { axis = 1 })
    same({}, empty:max { axis = 2 })
    fails("max: shape {0, 2} has no elements", function() empty:max() end)
  end)

  it("give the variance of 1 to n whatever is added to it, and read centred data once", function()
    local n = 4001
    for _, dtype in ipairs(support.real_dtypes) do
      local tolerance = dtype == "float32" and 1e-6 or 4e-15
      for _, offset in ipairs { -2001, 0, 200, 1e4, 1e6, 3e6, 1e7 } do
        local a = ca.range(offset + 1, offset + n, { dtype = dtype }):eval()
        same({ (n * n - 1) / 12, math.sqrt(n * (n + 1) / 12) }, { a:var(), a:std { ddof = 1 } }, tolerance)
      end
      local centred = ca.range(-99, 99, { dtype = dtype }):eval()
      assert.equal(1, support.counted(function() centred:var() end).launches)
      assert.equal(0, ca.full(n, 0.25, { dtype = dtype }):var())
    end
  end)

  it("keep float32 sums accurate, and variances of offset data", function()
    support.in_both_shapes(function()
      local tenth, count = support.to_float32(0.1), 1 << 24
      same(tenth * count, ca.full(count, tenth, { dtype = "float32" }):sum(), 5e-7)
    end)
    same(2 / 3, ca.var { 1e9 + 1, 1e9 + 2, 1e9 + 3 }, 1e-15)
  end)

  it("reach past 2^32 elements of a lazy array without storing it", function()
    local count, total = (1 << 32) + 5, nil
    assert.is_true(support.counted(function()
      total = ca.range(1, count):gt(count - 1000):count_nonzero()
    end).bytes_peak < 1 << 24)
    assert.equal(1000, total)
  end)
end)

describe("linear algebra", function()
  it("has dot for vectors, matrices and stacks", function()
    local m = { { 1, 2, 3 }, { 4, 5, 6 } }
    assert.equal(32, ca.dot(m[1], m[2]))
    same({ 14, 32 }, ca.dot(m, m[1]))
    same({ 9, 12, 15 }, ca.dot({ 1, 2 }, m))
    same({ { 14, 32 }, { 32, 77 } }, ca.dot(m, ca.transpose(m)))
    same({ { { 9, 12, 15 }, { 9, 12, 15 } } }, ca.dot({ { 1, 2 } }, { m, m }))
    fails("dot: shapes {2, 3} and {2, 3} do not match", function() ca.dot(m, m) end)
  end)

  it("has outer and norm", function()
    same({ { 3, 4 }, { 6, 8 } }, ca.outer({ 1, 2 }, { 3, 4 }))
    local v = ca.array { 3, -4, 0 }
    same({ 5, 7, 4, 2, 91 ^ (1 / 3) }, {
      v:norm(), v:norm { ord = 1 }, v:norm { ord = math.huge }, v:norm { ord = 0 }, v:norm { ord = 3 },
    }, 1e-15)
    same({ 5, 13 }, ca.norm({ { 3, 4 }, { 5, ca.complex(0, 12) } }, { axis = 2 }))
  end)
end)
