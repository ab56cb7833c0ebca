local ca = require "clarray"
local check = require "spec.sort.check"
local support = require "spec.support"

local same, fails = support.same, support.fails
local nan = 0 / 0

local function floats(values)
  return ca.array(values, { dtype = "float32" })
end

local function interpolated(sorted, q)
  local exact = q * (#sorted - 1)
  local low, high = sorted[math.floor(exact) + 1] + 0.0, sorted[math.ceil(exact) + 1] + 0.0
  return low + (high - low) * (exact % 1)
end

describe("median", function()
  it("is the middle element, or the mean of the two", function()
    assert.equal(3, floats({ 5, 1, 3 }):median())
    assert.equal(2.5, ca.median { 4, 1, 3, 2 })
    assert.equal(7, ca.median(7))
    assert.equal(math.huge, floats({ 1, math.huge, math.huge, math.huge }):median())
    same({ re = 2, im = 3 }, ca.complex(floats { 3, 1, 9, 0 }, floats { 2, 4, 0, 0 }):median())
  end)

  it("works along axes", function()
    local m = floats { { 1, 9, 2 }, { 8, 3, 4 } }
    same({ 4.5, 6, 3 }, m:median { axis = 1 })
    same({ { 2 }, { 4 } }, m:median { axis = -1, keepdims = true })
    same({ 3.5, 3.5 }, m:broadcast_to({ 2, 2, 3 }):median { axis = { 2, 3 } })
    assert.equal("float32", m:median({ axis = 1 }).dtype)
  end)

  it("is NaN where there is a NaN, or nothing", function()
    same({ nan, 2 }, floats({ { 1, nan, 3 }, { 1, 2, 3 } }):median { axis = 2 })
    local long = check.keys("float32", { 2, 50001 }, "random")
    local middle = check.expected(long)[1][25001]
    long[2][50001] = -nan
    same({ middle, nan }, long:median { axis = 2 })
    same(nan, ca.zeros(0):median())
    same({ nan, nan }, ca.zeros({ 2, 0 }):median { axis = 2 })
  end)

  it("finds neighbours that share no digit", function()
    local halves = floats({ { 1e30 }, { -2 } }):broadcast_to { 2, 20000 }
    same(5e29, halves:median(), 1e-6)
  end)

  it("needs no copy of a long array", function()
    local a = check.keys("float32", { 1 << 21 }, "random")
    assert.is_true(support.counted(function()
      a:median()
    end).bytes_peak < 4 * #a / 100)
  end)
end)

describe("quantile", function()
  for _, dtype in ipairs { "float32", "int8", "int64", ca.device().fp64 and "float64" or nil } do
    it("of long " .. dtype .. " arrays agrees with the host's sort", function()
      for p, pattern in ipairs(check.patterns) do
        local keys = check.keys(dtype, { 70000 + p }, pattern == "special" and "few" or pattern)
        local sorted = check.expected(keys)
        for _, q in ipairs { 0, 0.123, 0.5, 1 } do
          same(interpolated(sorted, q), keys:quantile(q), dtype == "float64" and 1e-14 or 1e-6, pattern .. " " .. q)
        end
      end
    end)
  end

  it("puts the axes of q first", function()
    local m = floats { { 0, 10, 20, 40 }, { 3, 2, 1, 0 } }
    same({ { 7.5, 0.75 }, { 40, 3 } }, m:quantile({ 0.25, 1 }, { axis = 2 }))
    same({ { { 2.5 } } }, m:quantile(floats { 0.5 }, { keepdims = true }))
    assert.same({ 0, 2 }, m:quantile({}, { axis = 2 }).shape)
  end)

  it("takes many q at once", function()
    local keys = check.keys("float32", { 2, 1001 }, "random")
    local sorted = check.expected(keys)
    local levels = support.list(38, function(i)
      return (i - 1) / 37
    end)
    local expected = support.list(#levels, function(i)
      return { interpolated(sorted[1], levels[i]), interpolated(sorted[2], levels[i]) }
    end)
    same(expected, keys:quantile(levels, { axis = 2 }), 1e-5)
  end)

  it("refuses a q outside 0 to 1", function()
    fails("quantile: q must be from 0 to 1, not 50", function()
      ca.quantile({ 1, 2 }, 50)
    end)
    fails("q must be from 0 to 1", function()
      ca.quantile({ 1, 2 }, { 0.5, nan })
    end)
    fails("q must be a number", function()
      ca.quantile({ 1, 2 }, "half")
    end)
  end)
end)
