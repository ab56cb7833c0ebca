local ca = require "clarray"
local support = require "spec.support"
local same, fails = support.same, support.fails

describe("array", function()
  it("infers the dtype from every element", function()
    assert.equal("int64", ca.array { 1, 2 }.dtype)
    assert.equal("bool", ca.array { true, false }.dtype)
    assert.equal("float64", ca.array {}.dtype)
    assert.equal("complex128", ca.array { 1, ca.complex(2, 3) }.dtype)
    local mixed = ca.array { { true, 2 }, { 3, 4.5 } }
    assert.equal("float64", mixed.dtype)
    same({ { 1, 2 }, { 3, 4.5 } }, mixed)
  end)

  it("describes itself", function()
    local a = ca.array { { 1, 2, 3 }, { 4, 5, 6 } }
    assert.same({ { 2, 3 }, 2, 6, 2 }, { a.shape, a.ndim, a.size, #a })
    assert.equal(ca.device(), a.device)
    assert.same({ 2, 0 }, ca.array { {}, {} }.shape)
    assert.same({}, ca.array(7).shape)
    assert.equal(7, ca.array(7):item())
    assert.is_nil(a.nothing)
  end)

  it("keeps each dtype's extremes, through tables and through bytes", function()
    local cases = {
      int8 = { "i1", -128, 127 }, int16 = { "i2", -32768, 32767 }, int32 = { "i4", -(1 << 31), (1 << 31) - 1 },
      int64 = { "i8", math.mininteger, math.maxinteger }, uint8 = { "I1", 0, 255 }, uint16 = { "I2", 0, 65535 },
      uint32 = { "I4", 0, (1 << 32) - 1 }, uint64 = { "I8", 0, -1 }, float32 = { "f", -0x1p-149, math.huge },
      float64 = { "d", -0x1p-1074, 0.1 },
    }
    for dtype, case in pairs(cases) do
      local bytes = string.pack(case[1]:rep(2), case[2], case[3])
      assert.equal(bytes, ca.array({ case[2], case[3] }, { dtype = dtype }):tobytes())
      local read = ca.frombytes(bytes, { dtype = dtype }):totable()
      assert.same({ case[2], case[3] }, read)
      assert.equal(math.type(case[3]), math.type(read[2]))
    end
    same({ { { re = 1, im = 2 } } }, ca.frombytes(string.pack("ff", 1, 2), { dtype = "complex64", shape = { 1, 1 } }))
    assert.equal("\0\1\1", ca.frombytes("\0\1\200", { dtype = "bool" }):tobytes())
  end)

  it("copies another array", function()
    local a = ca.array { 1, 2 }
    local b = ca.array(a)
    a[1] = 5
    same({ 1, 2 }, b)
  end)

  it("names the entry of a table that it cannot read", function()
    fails("array: the table is ragged: entry [2] is a list of 1, where the first is a list of 2", function()
      ca.array { { 1, 2 }, { 3 } }
    end)
    fails("ragged: entry [2] is 3", function() ca.array { { 1 }, 3 } end)
    fails("ragged: entry [1][2] is a list of 1", function() ca.array { { 1, { 2 } } } end)
    fails("entry [2] is the string '2', not a number", function() ca.array { 1, "2" } end)
    fails("ca.stack", function() ca.array { ca.ones(2), ca.ones(2) } end)
    fails("has the key 'dtype'", function() ca.array { dtype = "int8" } end)
    fails("expected an array, a table or a number, not nil", function() ca.array(nil) end)
    local loop = {}
    loop[1] = loop
    fails("deeper than the 8 axes", function() ca.array(loop) end)
  end)

  it("refuses values that the dtype cannot hold", function()
    fails("300 does not fit in uint8", function() ca.array({ 300 }, { dtype = "uint8" }) end)
    fails("NaN does not fit in int32", function() ca.array({ 0 / 0 }, { dtype = "int32" }) end)
    fails("complex number does not fit", function() ca.array({ ca.complex(1, 1) }, { dtype = "float32" }) end)
    fails("dtype must be one of bool, int8", function() ca.array({}, { dtype = "float" }) end)
    fails("unknown option 'type'; the options are dtype", function() ca.array({}, { type = "int8" }) end)
    fails("has 3 bytes", function() ca.frombytes("abc", { dtype = "int16" }) end)
    fails("item: shape {2} is not one element", function() ca.ones(2):item() end)
  end)
end)

describe("filled arrays", function()
  it("take a shape and a dtype", function()
    same({ { 0, 0 } }, ca.zeros { 1, 2 })
    same({ 1, 1, 1 }, ca.ones(3.0))
    same({ 2.5 }, ca.full(1, 2.5))
    same({}, ca.ones(0))
    assert.same({ "float64", "int64", "bool", "int8" }, {
      ca.ones(1).dtype, ca.full(1, 2).dtype, ca.full(1, true).dtype, ca.zeros(1, { dtype = "int8" }).dtype,
    })
    same({ { 1, 0, 0 }, { 0, 1, 0 } }, ca.eye(2, { columns = 3 }))
  end)

  it("refuse an impossible size at once, and carry on", function()
    fails("6.9 EiB", function() ca.zeros { 1e9, 1e9 } end)
    fails("an array of 4 TiB is too large", function() ca.zeros(2 ^ 39) end)
    fails("negative length", function() ca.zeros { 2, -1 } end)
    fails("must be an integer, not 2.5", function() ca.zeros(2.5) end)
    fails("at most 8 axes", function() ca.zeros { 1, 1, 1, 1, 1, 1, 1, 1, 1 } end)
    fails("expected a table of options", function() ca.zeros(2, 3) end)
    same({ 0, 0 }, ca.zeros(2))
  end)
end)

describe("range", function()
  it("counts as Lua's for does", function()
    local most = math.maxinteger
    for _, bounds in ipairs {
      { 1, 5 }, { 5, 1 }, { 10, 1, -3 }, { 1, 3.5 }, { -1, -3.5, -1 }, { most - 2, most }, { -most, most, most },
      { 0, 1, 0.25 }, { 1.0, 3 }, { 0, 0.3, 0.1 }, { 2, 1, -0.5 }, { 1, 0, 0.5 },
    } do
      local expected = {}
      for value = bounds[1], bounds[2], bounds[3] or 1 do
        expected[#expected + 1] = value
      end
      local actual = ca.range(table.unpack(bounds)):totable()
      same(expected, actual)
      assert.equal(math.type(expected[1] or 0), math.type(actual[1] or 0))
    end
    assert.equal("int32", ca.range(1, 3, { dtype = "int32" }).dtype)
    fails("step must not be 0", function() ca.range(1, 2, 0) end)
    fails("last must be finite", function() ca.range(1, math.huge) end)
    fails("at most 2^40", function() ca.range(1, 1e15) end)
  end)

  it("has linspace, which ends exactly", function()
    same({ 0, 0.25, 0.5, 0.75, 1 }, ca.linspace(0, 1, 5))
    assert.equal(0.3, ca.linspace(0.1, 0.3, 50)[50])
    same({ 2 }, ca.linspace(2, 9, 1))
    same({}, ca.linspace(2, 9, 0))
    same({ 0, 0.5 }, ca.linspace(0, 1, 2, { endpoint = false }))
    fails("linspace: n must not be negative", function() ca.linspace(0, 1, -1) end)
  end)
end)

describe("a complex element", function()
  it("has parts and arithmetic", function()
    local z = ca.complex({ 1 }, { 2 })[1]
    assert.same({ 1, 2 }, { z.re, z.im })
    assert.equal(ca.complex(-3, 4), z * z)
    assert.equal(ca.complex(-3, 4), z ^ 2)
    assert.equal(ca.complex(0.2, -0.4), 1 / z)
    assert.equal(ca.complex(0, -2), 1 - z)
    assert.equal(ca.complex(-1, 2), -z:conj())
    same({ re = 1.272019649514069, im = 0.7861513777574233 }, z ^ 0.5, 1e-15)
    assert.equal(5, (z * z):abs())
    assert.equal("1+2i", tostring(z))
    same({ { re = 2, im = 4 } }, z * ca.array { 2 })
    fails("abs: expected a complex number: call it as z:abs()", function() z.abs() end)
  end)

  it("has the length that C's hypot gives, and prints NaN without a sign", function()
    local nan, inf = 0 / 0, math.huge
    for _, case in ipairs { { inf, nan, inf }, { nan, -inf, inf }, { 0, nan, nan }, { 1, nan, nan }, { 0, -0.0, 0 } } do
      same(case[3], ca.complex(case[1], case[2]):abs())
    end
    assert.same({ "nan+nani", "nan+nani" }, { tostring(ca.complex(nan, nan)), tostring(-ca.complex(nan, nan)) })
  end)
end)

describe("a freed array", function()
  it("gives its memory back at once, and refuses any use", function()
    local a = ca.array { 1, 2, 3 }
    local before = ca.stats().bytes_in_use
    a:free()
    assert.is_true(ca.stats().bytes_in_use < before)
    a:free()
    fails("sum: the array was freed", function() a:sum() end)
    fails("was freed", function() return a + 1 end)
    fails("was freed", function() return a[1] end)
    fails("was freed", function() return a.shape end)
    assert.equal("array(freed)", tostring(a))
  end)

  it("is what <close> leaves, while views and results live on", function()
    local kept, view, sum
    do
      local a <close> = ca.array { 1, 2, 3 }
      kept, view, sum = a, a[{ { 2, 3 } }], a + 1
    end
    fails("was freed", function() kept:totable() end)
    same({ 2, 3 }, view)
    same({ 2, 3, 4 }, sum)
  end)
end)
