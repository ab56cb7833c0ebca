local ca = require "clarray"
local support = require "spec.support"
local same, fails = support.same, support.fails

-- numpy.result_type for each pair of support.dtypes, as a kind and a size in bytes.
local PROMOTIONS = [[
b1  i1  i2  i4  i8  u1  u2  u4  u8  f4  f8  c8  c16
i1  i1  i2  i4  i8  i2  i4  i8  f8  f4  f8  c8  c16
i2  i2  i2  i4  i8  i2  i4  i8  f8  f4  f8  c8  c16
i4  i4  i4  i4  i8  i4  i4  i8  f8  f8  f8  c16 c16
i8  i8  i8  i8  i8  i8  i8  i8  f8  f8  f8  c16 c16
u1  i2  i2  i4  i8  u1  u2  u4  u8  f4  f8  c8  c16
u2  i4  i4  i4  i8  u2  u2  u4  u8  f4  f8  c8  c16
u4  i8  i8  i8  i8  u4  u4  u4  u8  f8  f8  c16 c16
u8  f8  f8  f8  f8  u8  u8  u8  u8  f8  f8  c16 c16
f4  f4  f4  f8  f8  f4  f4  f8  f8  f4  f8  c8  c16
f8  f8  f8  f8  f8  f8  f8  f8  f8  f8  f8  c16 c16
c8  c8  c8  c16 c16 c8  c8  c16 c16 c8  c16 c8  c16
c16 c16 c16 c16 c16 c16 c16 c16 c16 c16 c16 c16 c16
]]

local function empty(dtype)
  return ca.zeros(0, { dtype = dtype })
end

describe("promotion", function()
  it("is NumPy 2's between arrays", function()
    local next_cell, kinds = PROMOTIONS:gmatch "(%a)(%d+)", { i = "int", u = "uint", f = "float", c = "complex" }
    for _, a in ipairs(support.dtypes) do
      for _, b in ipairs(support.dtypes) do
        local kind, size = next_cell()
        assert.equal(kind == "b" and "bool" or kinds[kind] .. 8 * size, (empty(a) + empty(b)).dtype, a .. " + " .. b)
      end
    end
  end)

  it("lets a Lua scalar widen only a lesser kind", function()
    for _, case in ipairs {
      { "float32", 0.1, "float32" }, { "uint8", 1, "uint8" }, { "int8", 0.5, "float64" }, { "bool", 1, "int64" },
      { "bool", true, "bool" }, { "float32", ca.complex(0, 1), "complex64" }, { "complex64", 0.1, "complex64" },
    } do
      assert.equal(case[3], (empty(case[1]) * case[2]).dtype)
    end
    fails("+: 300 does not fit in uint8", function() return empty "uint8" + 300 end)
  end)

  it("gives floats from / and ^ and the maths functions", function()
    assert.same({ "float64", "float64", "float32", "float64", "float32", "int8", "int16" }, {
      (empty "int8" / 2).dtype, (empty "int8" ^ 2).dtype, empty("int16"):sqrt().dtype, empty("int32"):exp().dtype,
      empty("complex64"):abs().dtype, (empty "bool" // empty "bool").dtype, empty("int16"):floor().dtype,
    })
  end)

  it("stays in single precision on a device without doubles", function()
    support.tuned({ fp64 = false }, function()
      local mean = ca.range(1, 4):mean { axis = 1 }
      assert.same({ "float32", "float32", "float32" }, { ca.zeros(1).dtype, ca.array { 0.5 }.dtype, mean.dtype })
      assert.equal(2.5, mean:item())
      fails("has no double precision: use float32 instead of float64", function() empty "float64" end)
      fails("use complex64 instead of complex128", function() mean:astype "complex128" end)
    end)
  end)

  it("refuses an operation that a dtype lacks", function()
    fails("&: not defined for float64", function() return empty "float64" & 1 end)
    fails("-: not defined for bool", function() return -empty "bool" end)
    fails("floor: not defined for complex64", function() empty("complex64"):floor() end)
    fails("+: shapes {2} and {3} do not match", function() return ca.ones(2) + ca.ones(3) end)
    fails("not the string 'x'", function() return ca.ones(2) + "x" end)
  end)
end)

describe("comparisons", function()
  it("never truncate a scalar or an integer", function()
    local bytes = ca.array({ 0, 1, 255 }, { dtype = "uint8" })
    same({ true, false, false }, bytes:lt(0.5))
    same({ true, true, true }, bytes:lt(300) & bytes:gt(-1))
    local unsigned = ca.array({ 0, -1, (1 << 62) + 1 }, { dtype = "uint64" })
    same({ true, true, true }, unsigned:gt(-1))
    same({ true, true, true }, unsigned:gt { -1, -1, 1 << 62 })
    same({ false, false, false }, ca.eq({ -1, -1, 1 << 62 }, unsigned))
  end)

  it("point from < to :lt, and leave == as identity", function()
    local a = ca.ones(2)
    fails("a:lt(b)", function() return a < a end)
    fails("a:lt(b)", function() return a > 0 end)
    fails("a:le(b)", function() return a <= 1 end)
    assert.same({ true, false }, { a == a, a == ca.ones(2) })
  end)

  it("give Lua booleans for whole arrays", function()
    local nan, inf = 0 / 0, math.huge
    assert.same({ true, false, false, false, true }, {
      ca.equal({ 1, 2 }, { 1.0, 2 }), ca.equal({ 1, 1 }, { 1 }), ca.equal({ 1, 2 }, { 1.0, 3 }),
      ca.equal({ nan }, { nan }), ca.equal({ nan }, { nan }, { equal_nan = true }),
    })
    assert.same({ true, false, true, false }, {
      ca.allclose({ 1, inf }, { 1 + 1e-6, inf }), ca.allclose({ 1.0, 2 }, { 1.1, 2 }),
      ca.allclose({ 1.0, 2 }, { 1.1, 2 }, { atol = 0.2 }), ca.allclose({ 1.0, 2 }, { inf, 2 }),
    })
  end)
end)

describe("astype", function()
  it("converts between every pair of dtypes", function()
    local values = ca.array { 0, 1, 100, 7 }
    for _, from in ipairs(support.dtypes) do
      local source, total = values:astype(from), 0
      for _, to in ipairs(support.dtypes) do
        total = total + source:astype(to):astype "float32"
      end
      same(from == "bool" and { 0, 13, 13, 13 } or { 0, 13, 1201, 85 }, total, 0, from)
    end
  end)

  it("wraps integers, cuts fractions, saturates floats and makes NaN zero", function()
    support.in_both_shapes(function()
      same({ 44, -1 }, ca.astype({ 300, 255 }, "int8"))
      local floats = ca.array { -1.9, 2.9, 1e30, -1e30, 0 / 0, 2 ^ 63 }
      same({ -1, 2, 127, -128, 0, 127 }, floats:astype "int8")
      same({ -1, 2, math.maxinteger, math.mininteger, 0, math.maxinteger }, floats:astype("float32"):astype "int64")
      same({ 0, 2, -1, 0, 0, math.mininteger }, floats:astype "uint64")
      same({ false, true, true }, ca.astype({ 0, 0 / 0, ca.complex(0, 1) }, "bool"))
    end)
  end)
end)
