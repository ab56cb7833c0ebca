local ca = require "clarray"
local checks = require "spec.select.checks"
local support = require "spec.support"
local same, fails, array = support.same, support.fails, ca.array

-- Its elements spell their indices: cube[{2, 3, 1}] is 231.
local function cube()
  return (ca.range(100, 200, 100):reshape { 2, 1, 1 } + ca.range(10, 30, 10):reshape { 3, 1 } + ca.range(1, 4)):eval()
end

describe("index arrays", function()
  it("take any integer dtype and shape, and count from either end", function()
    local a = array { 10, 20, 30, 40 }
    for _, dtype in ipairs(support.integer_dtypes) do
      same({ 40, 10, 10 }, a[array({ 4, 1, 1 }, { dtype = dtype })])
    end
    same({ { 40, 10 }, { 20, 30 } }, a[array { { -1, -4 }, { 2, 3 } }])
    assert.equal(30, a[array(3)])
    assert.same({ 0, 3, 4 }, cube()[array {}].shape)
  end)

  it("mix with numbers, ranges and masks as in NumPy", function()
    local c, two = cube(), array { 3, 1 }
    same({ 231, 113 }, c[{ array { 2, 1 }, two, array { 1, 3 } }])
    same({ { 133, 111 }, { 233, 211 } }, c[{ {}, two, two }])
    same({ { 233, 231 }, { 213, 211 } }, c[{ 2, two:reshape { 2, 1 }, two }])
    same({ { 134, 132 }, { 114, 112 } }, c[{ 1, two, { 4, 1, -2 } }])
    -- A range between two picking entries puts their axis first.
    same({ { 213, 223, 233 }, { 211, 221, 231 } }, c[{ 2, {}, two }])
    same({ { 112, 132 }, { 212, 232 } }, c[{ {}, array { true, false, true }, 2 }])
    same({ 113, 131 }, c[{ 1, array { true, false, true }, two }])
  end)

  it("take masks of several axes, whatever the layout", function()
    local c, mask = cube(), array { { false, true, false }, { true, false, false } }
    same({ { 121, 122, 123, 124 }, { 211, 212, 213, 214 } }, c[mask])
    same({ 124, 214 }, c[{ mask, -1 }])
    same({ { 211, 121 }, { 212, 122 } }, c:transpose()[{ { 1, 2 }, mask:transpose() }])
    assert.same({ 0, 4 }, c[mask & false].shape)
  end)

  it("read, store and add at random places", function()
    math.randomseed(5)
    checks.around({ 16, 32, 1024 }, function(count)
      checks.indexing(50, count, 1, "float32")
      checks.indexing(9000, count, 1, "float32")
      checks.indexing(7, count, 19, "float32")
    end)
    checks.indexing(300000, 300000, 1, "float32")
    for _, dtype in ipairs { "int8", "uint16", "int64", support.complex_dtypes[#support.complex_dtypes] } do
      checks.indexing(40, 200, 3, dtype)
    end
  end)

  it("copy, and fuse with what comes before and after", function()
    local a, at = ca.range(1, 100):eval(), array { 5, 7 }
    local picked = a[at + 1] * 2
    local cost = support.counted(function()
      picked:eval()
    end)
    assert.equal(1, cost.launches)
    local later = a[at]
    a[{}], at[1] = 0, 1000
    same({ 12, 16 }, picked)
    same({ 5, 7 }, later)
  end)

  it("refuse what is out of range, at the call and with nothing written", function()
    local a = array { 1, 2, 3 }
    for index, text in pairs { [4] = "4 is", [-4] = "-4 is", [0] = "0 is", [math.mininteger] = "808 is" } do
      fails(text .. " out of range for axis 1 of shape {3}", function()
        return a[array { 1, index }]
      end)
      fails(text .. " out of range", function()
        a[array { 1, index }] = 9
      end)
    end
    fails("18446744073709551615 is out of range", function()
      return a[array({ -1 }):astype "uint64"]
    end)
    fails("1 is out of range for axis 1 of shape {0}", function()
      return ca.zeros(0)[array { 1 }]
    end)
    same({ 1, 2, 3 }, a)
  end)

  it("refuse other misuse", function()
    local c, eight = cube(), ca.ones({ 1, 1, 1, 1, 1, 1, 1, 1 }, { dtype = "int8" })
    local keys = {
      ["indices must be integers, not float"] = array { 1.0 },
      ["a mask of shape {3} does not match shape {2, 3, 4} from axis 1"] = array { true, true, false },
      ["{2} and {3}"] = { array { 1, 1 }, array { 1, 1, 1 } },
      ["has no axis 4"] = { c:gt(0), 1 },
      ["the result would have 10 axes"] = eight,
    }
    for text, key in pairs(keys) do
      fails(text, function()
        return c[key]
      end)
    end
  end)
end)

describe("assignment through index arrays and masks", function()
  it("takes scalars, tables and values that broadcast", function()
    local m = ca.zeros({ 3, 2 }, { dtype = "int32" })
    m[array { 3, 1 }] = { 1, 2 }
    m[{ array { 2 }, 1 }] = 7
    same({ { 1, 2 }, { 7, 0 }, { 1, 2 } }, m)
    m[m:eq(2)] = -1
    m[m:gt(0)] = { 4, 5, 6 }
    same({ { 4, -1 }, { 5, 0 }, { 6, -1 } }, m)
    m[array { true, false, true }] = array { { 8.5 }, { 9.5 } }
    m:transpose()[{ 2, array { false, true, false } }] = 3
    same({ { 8, 8 }, { 5, 3 }, { 9, 9 } }, m)
  end)

  it("changes nothing through a mask that is all false", function()
    local a = array { 1, 2, 3 }
    a[a:gt(5)] = 0
    a[a:gt(5)] = {}
    same({ 1, 2, 3 }, a)
  end)

  it("keeps the last value for a repeated index", function()
    local a = ca.zeros(3, { dtype = "int64" })
    a[ca.range(0, 99999) % 2 + 1] = ca.range(1, 100000)
    same({ 99999, 100000, 0 }, a)
  end)

  it("reads the old contents when values, indices or mask overlap the target", function()
    local a = array { 2, 3, 4, 1 }
    a[a] = a * 10
    same({ 10, 20, 30, 40 }, a)
    a[array { 4, 3, 2, 1 }] = a
    same({ 40, 30, 20, 10 }, a)
    a[a:flip():lt(25)] = a[{ { 2, 3 } }]
    same({ 30, 20, 20, 10 }, a)
    local flags = array { true, true, false }
    flags[flags:flip()] = false
    same({ true, false, false }, flags)
  end)

  it("leaves pending readers their old values", function()
    local a = array { 1, -2, 3 }
    local negative, doubled = a:lt(0), a * 2
    a[negative] = 0
    same({ { 1, 0, 3 }, { 0, 1, 0 }, { 2, -4, 6 } }, ca.stack { a, negative, doubled })
  end)

  it("refuses values of the wrong shape or range, and a read-only view", function()
    local a = array({ 1, 2, 3 }, { dtype = "uint8" })
    fails("shape {3} does not broadcast to {2}", function()
      a[a:gt(1)] = { 1, 2, 3 }
    end)
    fails("300", function()
      a[a:gt(1)] = 300
    end)
    fails("read-only", function()
      a:broadcast_to({ 2, 3 })[array { 1 }] = 0
    end)
    same({ 1, 2, 3 }, a)
  end)
end)

describe("take, take_along_axis and scatter_add", function()
  it("take flattens without an axis", function()
    same({ 111, 121, 234 }, cube():take { 1, 5, -1 })
    assert.equal(112, cube():take(2))
    same({ { 114, 111 }, { 124, 121 }, { 134, 131 } }, cube()[1]:take({ 4, 1 }, { axis = -1 }))
  end)

  it("take_along_axis broadcasts the other axes", function()
    local m = cube()[2]
    same({ { 214, 211 }, { 222, 222 }, { 231, 234 } }, m:take_along_axis { { 4, 1 }, { 2, 2 }, { 1, -1 } })
    same({ { 231, 212, 223, 214 } }, m:take_along_axis({ { 3, 1, 2, 1 } }, { axis = 1 }))
    same({ { 212 }, { 222 }, { 232 } }, m:take_along_axis { { 2 } })
    fails("indices of shape {2} must match shape {3, 4} except along axis 2", function()
      m:take_along_axis { 1, 2 }
    end)
  end)

  it("scatter_add gives zeros the signs that addition does", function()
    local float32 = { dtype = "float32" }
    local sums = ca.array({ -0.0, -0.0, 0.0 }, float32):scatter_add({ 1, 2, 3 }, ca.array({ 0.0, -0.0, -0.0 }, float32))
    assert.equal(string.pack("fff", -0.0 + 0.0, -0.0 + -0.0, 0.0 + -0.0), sums:tobytes())
  end)

  it("scatter_add adds every repeat in place, on any axis", function()
    local m = ca.zeros({ 2, 3 }, { dtype = "int64" })
    assert.equal(m, m:scatter_add({ 3, 3, 1 }, { 1, 2, 4 }, { axis = 2 }))
    same({ { 4, 0, 3 }, { 6, 2, 5 } }, m:scatter_add({ 2, 2 }, 1))
    same({ 100 << 31 }, array({ 0 }):scatter_add(ca.full(100, 1), 1 << 31))
    same({ 100 * 2 ^ -120 }, ca.zeros(1, { dtype = "float32" }):scatter_add(ca.full(100, 1), 2 ^ -120))
    fails("the sums would not fit in int64", function()
      m:scatter_add({ 1 }, 0.5)
    end)
  end)
end)

describe("indices that are known to be valid", function()
  local function bytes_read(fn)
    return support.counted(fn).bytes_read
  end

  it("are not checked again", function()
    local a, checked = array { 30, 10, 20 }, array { 3, -3 }
    local rng = ca.random.generator(1)
    same({ 20, 30 }, a[checked])
    for _, indices in ipairs { checked, a:argsort(), ca.where(a), rng:integers(5, { high = 3 }), rng:permutation(3) } do
      assert.equal(0, bytes_read(function() a[indices]:eval() end))
    end
  end)

  it("are checked for a shorter axis, and after any write", function()
    local a = array { 30, 10, 20 }
    local order = a:argsort()
    fails("3 is out of range", function() return array({ 1, 2 })[order] end)
    for _, write in ipairs {
      function(indices) indices[1] = 9 end,
      function(indices) indices[{}] = indices + 7 end,
      function(indices) indices[indices:eq(2)] = 9 end,
      function(indices) indices:scatter_add({ 1 }, 7) end,
      function(indices) ca.parallel(1, function(i) indices[i] = 9 end) end,
    } do
      for _, indices in ipairs { a:argsort(), a:argsort():eval() } do
        write(indices)
        fails("9 is out of range", function() return a[indices] end)
      end
    end
  end)

  it("are not inferred from a part of an array", function()
    local a, indices = array { 30, 10, 20 }, array { 1, 2, 9 }
    same({ 30, 10 }, a[indices[{ { 1, 2 } }]])
    fails("9 is out of range", function() return a[indices] end)
  end)

  it("still store the last of any repeats", function()
    support.in_both_shapes(function()
      local order, values = array({ 2, 1 }):argsort(), ca.range(1, 2000):reshape { 1000, 2 }
      local a, m, rows = array { 0, 0 }, array { { 0, 0 } }, array { 0, 0 }
      a[order:broadcast_to { 1000, 2 }] = values
      m[{ ca.full({ 1000, 1 }, 1), order }] = values
      rows[(-values):argsort()] = values
      same({ { 2000, 1999 }, { 2000, 1999 }, { 2000, 1999 } }, ca.stack { a, m[1], rows })
    end)
  end)
end)
