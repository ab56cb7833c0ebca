local ca = require "clarray"
local checks = require "spec.select.checks"
local support = require "spec.support"
local same, fails = support.same, support.fails

local function floats(values)
  return ca.array(values, { dtype = "float32" })
end

describe("scans", function()
  before_each(function()
    math.randomseed(6)
  end)

  it("flatten without an axis, and take any view", function()
    local m = ca.array { { 3, 1, 2 }, { 4, 0, 5 } }
    same({ 3, 4, 6, 10, 10, 15 }, m:cumsum())
    same({ { 3, 1, 2 }, { 12, 0, 10 } }, m:cumprod { axis = 1 })
    same({ { 2, 1, 1 }, { 5, 0, 0 } }, m:flip(2):cummin { axis = -1 })
    same({ 3, 4, 4, 4, 4, 5 }, m:transpose():cummax())
    same({ 7 }, ca.cumsum(7))
    assert.same({ 2, 0 }, ca.zeros({ 2, 0 }):cumsum({ axis = 1 }).shape)
    fails("cumsum: axis 3 is out of range for shape {2, 3}", function()
      m:cumsum { axis = 3 }
    end)
  end)

  for _, dtype in ipairs(support.dtypes) do
    it("give NumPy's dtypes for " .. dtype, function()
      local a = ca.array({ 0, 1, 0, 1 }, { dtype = dtype })
      assert.equal(dtype:find "^u" and "uint64" or dtype:find "^[bi]" and "int64" or dtype, a:cumsum().dtype)
      assert.equal(dtype, a:cummax().dtype)
      same({ 0, 1, 1, 2 }, a:cumsum())
      same(dtype == "bool" and { false, true, true, true } or { 0, 1, 1, 1 }, a:cummax())
    end)
  end

  it("work in the dtype that is asked for", function()
    same({ 200, 44 }, ca.cumsum({ 200, 100 }, { dtype = "uint8" }))
  end)

  it("propagate NaN within its row, and keep a negative zero", function()
    local nan = 0 / 0
    same({ { 1, nan, nan }, { 2, 2, 3 } }, floats({ { 1, nan, 5 }, { 2, 1, 3 } }):cummax { axis = 2 })
    same({ 1, nan, nan }, floats({ 1, nan, 0 }):cummin())
    assert.equal(-math.huge, 1 / floats({ -0.0, -0.0 }):cumsum()[2])
  end)

  it("are right around every boundary", function()
    checks.around({ 3, 16, 128, 1024, 8192, 16384 }, function(length)
      checks.scan("cumsum", "float32", 1, length, 1)
      checks.scan("cumsum", "float32", 40000 // length + 1, length, 1)
    end)
    checks.around({ 1 << 17 }, function(length)
      checks.scan("cumsum", "float32", 1, length, 1)
    end)
    checks.around({ 4, 16, 1024 }, function(inner)
      checks.scan("cumsum", "float32", 2, 33, inner)
    end)
  end)

  it("carry from chunk to chunk", function()
    for name, dtype in pairs { cumprod = "complex64", cummin = "int32", cummax = "float32" } do
      checks.scan(name, dtype, 2, 140001, 1)
      checks.scan(name, dtype, 1, 50001, 3)
      checks.scan(name, dtype, 300, 11, 1)
    end
    local size = 3 * 256 * 8192 + 5
    assert.is_true(ca.equal(ca.range(1, size), ca.ones(size, { dtype = "int32" }):cumsum()))
  end)

  it("give the same floats on every run, close to the exact sums", function()
    local size = 5000000
    local steps = ca.range(1, size) * 2654435761 % 1000003
    local x = steps:astype("float32"):eval()
    local first = x:cumsum():eval()
    for _ = 1, 5 do
      assert.is_true(ca.equal(first, x:cumsum()))
    end
    assert.is_true(ca.allclose(first, steps:cumsum(), { rtol = 1e-5 }))
  end)

  it("fuse with what comes before and after", function()
    local x = floats { 1, 2, 3 }
    local cost = support.counted(function()
      same({ 0, 4, 13 }, (x * x):cumsum() - 1)
    end)
    assert.equal(1, cost.launches)
  end)
end)
