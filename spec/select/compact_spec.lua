local ca = require "clarray"
local checks = require "spec.select.checks"
local support = require "spec.support"
local same, fails = support.same, support.fails

describe("where and masks", function()
  before_each(function()
    math.randomseed(4)
  end)

  it("finds what is true in a boolean array", function()
    local found = ca.where { false, true, true, false, true }
    same({ 2, 3, 5 }, found)
    assert.equal("int64", found.dtype)
  end)

  it("ignores the bytes that follow a stored mask", function()
    support.in_both_shapes(function()
      ca.frombytes(("\255"):rep(64), { dtype = "uint8" }):free()
      same({ 1 }, ca.where { true, false })
    end)
  end)

  for _, dtype in ipairs(support.dtypes) do
    it("works for " .. dtype, function()
      local a = ca.array({ 0, 1, 0, 0, 1, 1, 0 }, { dtype = dtype })
      same({ 2, 5, 6 }, a:where())
      local kept = a[ca.array { true, true, false, false, false, true, false }]
      assert.equal(dtype, kept.dtype)
      same(dtype == "bool" and { false, true, true } or { 0, 1, 1 }, kept)
    end)
  end

  it("takes NaN, a high bit and an imaginary part as true, and -0.0 as false", function()
    same({ 1, 3 }, ca.where(ca.array({ 0 / 0, -0.0, 1 / 0 }, { dtype = "float32" })))
    same({ 2 }, ca.where { 0, 1 << 40 })
    same({ 2 }, ca.where(ca.array({ 0, ca.complex(0, 2) }, { dtype = "complex64" })))
  end)

  it("gives an empty array when nothing matches", function()
    for _, size in ipairs { 0, 5, 100000 } do
      local a = ca.zeros(size, { dtype = "float32" })
      assert.same({ 0 }, ca.where(a).shape)
      assert.same({ 0 }, a[a:gt(0)].shape)
    end
  end)

  it("is right around every boundary, at any density", function()
    checks.around({ 1, 16, 128, 1024, 8192, 16384, 65536, 81920 }, function(size)
      for _, density in ipairs { 0.002, 0.5, 1 } do
        checks.compaction(size, density)
      end
    end)
    for _, dtype in ipairs { "uint8", "int64", "complex64" } do
      checks.compaction(70001, 0.4, dtype)
    end
  end)

  it("is right across the blocks of a look-back", function()
    local size = 3 * 256 * 8192 + 77
    local numbers = ca.range(1, size, { dtype = "int32" }):eval()
    local mask, expected = (numbers % 3):eq(0):eval(), ca.range(3, size, 3)
    assert.is_true(ca.equal(expected, numbers[mask]))
    assert.is_true(ca.equal(expected, ca.where(mask)))
  end)

  it("follows the row-major order of any view", function()
    local m = ca.array { { 1, 0, 3 }, { 0, 5, 6 } }
    local turned = m:transpose()
    same({ 1, 4, 5, 6 }, ca.where(turned))
    same({ 1, 5, 3, 6 }, turned[turned:gt(0)])
    local large = ca.range(1, 300 * 400):reshape({ 300, 400 }):eval():transpose()
    same(
      support.list(200, function(i)
        return 299 * 400 + 2 * i
      end),
      large[large:gt(299 * 400) & (large & 1):eq(0)]
    )
  end)

  it("gives one index array for each axis", function()
    local i, j, k = ca.nonzero { { { 0, 1 }, { 0, 0 }, { 1, 0 } }, { { 0, 0 }, { 1, 1 }, { 0, 0 } } }
    same({ { 1, 1, 2, 2 }, { 1, 3, 2, 2 }, { 2, 1, 1, 2 } }, ca.stack { i, j, k })
    same({ 2 }, ca.nonzero { 0, 7 })
    same({}, select(2, ca.nonzero(ca.zeros { 3, 0 })))
  end)

  it("takes one launch and one read for a small array", function()
    local x = ca.range(-499, 500, { dtype = "float32" }):eval()
    local cost = support.counted(function()
      assert.equal(500, x[x:gt(0)]:eval().size)
    end)
    assert.same({ 1, 8 }, { cost.launches, cost.bytes_read })
  end)

  it("stores no mask, and keeps no worst-case buffer for a sparse result", function()
    local x = ca.range(1, 2 ^ 22, { dtype = "float32" }):eval()
    local kept
    local cost = support.counted(function()
      kept = x[x:le(1000)]:eval()
    end)
    assert.equal(1000, kept.size)
    assert.is_true(cost.launches <= 2 and cost.bytes_in_use < 8192)
    cost = support.counted(function()
      ca.where(x:le(1000)):eval()
    end)
    assert.is_true(cost.bytes_peak < x.size // 6)
  end)

  it("keeps the values from before a later write or change of profile", function()
    local x = ca.range(1, 100000):eval()
    local kept, places = x[x:gt(99997)] * 2, ca.where(x:gt(99997))
    x[{}] = 0
    same({ 199996, 199998, 200000 }, kept)
    support.tuned({ cpu_shaped = false, group = 1 }, function()
      same({ 99998, 99999, 100000 }, places)
    end)
  end)

  it("still picks between two choices, and refuses one", function()
    same({ 1, 9 }, ca.where({ true, false }, { 1, 2 }, 9))
    fails("where: takes a condition alone, or a condition and two choices", function()
      ca.where({ true }, 1)
    end)
  end)
end)
