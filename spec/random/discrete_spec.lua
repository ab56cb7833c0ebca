local ca = require "clarray"
local statistics = require "spec.random.statistics"
local support = require "spec.support"

local COUNT = 200000

local function draw(method, options, count)
  local rng = ca.random.generator(77)
  return rng[method](rng, count or COUNT, options)
end

local function extremes(values)
  return { values:min(), values:max() }
end

-- Counts whose spread is so wide that they are normal in all but their last digits, which are even.
local function check_huge(values, mean, variance, label)
  local offsets = (values - mean):totable()
  statistics.equally_likely((values % 16):totable(), 0, 15, label)
  statistics.moments(offsets, 0, variance, label)
  statistics.kolmogorov(offsets, function(x)
    return statistics.normal_cdf(x / math.sqrt(variance))
  end, label)
end

local function check_counts(values, mean, variance, most, chance, label)
  local reach = 8 * math.sqrt(variance) + 15
  local counts = values:totable()
  statistics.moments(counts, mean, variance, label)
  statistics.chi_square(counts, math.max(0, math.floor(mean - reach)), math.min(most, math.ceil(mean + reach)), chance,
    label)
end

describe("integers", function()
  it("are equally likely, with both ends included", function()
    for _, bounds in ipairs {
      { 1, 6 }, { -1, 0 }, { -500, 499 }, { math.maxinteger - 6, math.maxinteger },
      { math.mininteger, math.mininteger + 2 },
    } do
      local values = draw("integers", { low = bounds[1], high = bounds[2] }):totable()
      statistics.equally_likely(values, bounds[1], bounds[2], "from " .. bounds[1])
    end
    support.same({ 5, 5, 5 }, draw("integers", { low = 5, high = 5 }, 3))
  end)

  it("are unbiased over ranges near 2^64", function()
    local values = draw("integers", { low = math.mininteger, high = (1 << 62) - 1 }):eval()
    statistics.equally_likely((values % 3):totable(), 0, 2, "remainders")
    statistics.equally_likely((values >> 60):totable(), -8, 3, "top bits")
    statistics.equally_likely((draw("integers") >> 60):totable(), -8, 7, "all of int64")
    statistics.equally_likely((draw("integers", { dtype = "uint64" }) >> 60):totable(), 0, 15, "all of uint64")
  end)

  it("have the same values in every dtype", function()
    local expected = draw("integers", { high = 100 }, 99):totable()
    for _, dtype in ipairs(support.integer_dtypes) do
      local values = draw("integers", { low = 1, high = 100, dtype = dtype }, 99)
      assert.equal(dtype, values.dtype)
      support.same(expected, values)
    end
  end)

  it("take a missing bound from the dtype", function()
    support.same({ -128, 127 }, extremes(draw("integers", { dtype = "int8" }):eval()))
    support.same({ 100, 127 }, extremes(draw("integers", { low = 100, dtype = "int8" }):eval()))
  end)
end)

describe("bernoulli", function()
  it("is true with chance p", function()
    local size = 1 << 24
    for _, p in ipairs { 0, 1e-300, 1e-5, 0.3, 0.5, 1 - 1e-5, 1 } do
      local found = draw("bernoulli", { p = p }, size):sum()
      statistics.near(p * size, found, math.sqrt(p * (1 - p) * size), "p = " .. p)
    end
    assert.equal("bool", draw("bernoulli").dtype)
    support.same({ 1, 1 }, draw("bernoulli", { p = 1, dtype = "float32" }, 2))
  end)
end)

for _, precision in ipairs(support.real_dtypes) do
  local single = precision == "float32"

  describe("in " .. precision .. " precision", function()
    it("poisson fits on both sides of its change of method", function()
      for _, lam in ipairs { 1e-3, 0.5, 4, 9.99, 10, 14.3, 100, 12345.6, 1e6 } do
        check_counts(draw("poisson", { lam = lam, precision = precision }), lam, lam, math.maxinteger, function(k)
          return statistics.poisson_chance(lam, k)
        end, "lam = " .. lam)
      end
    end)

    it("binomial fits on both sides of its change of method", function()
      for _, case in ipairs {
        { 1, 0.3 }, { 10, 0.3 }, { 19, 0.5 }, { 20, 0.5 }, { 25, 0.55 }, { 12, 0.97 }, { 1000, 0.3 }, { 1000, 0.989 },
        { 1 << 24, 3e-7 }, { 1 << 24, 1e-6 }, { 1000000, 0.25 },
      } do
        local n, p = case[1], case[2]
        check_counts(draw("binomial", { n = n, p = p, precision = precision }), n * p, n * p * (1 - p), n, function(k)
          return statistics.binomial_chance(n, p, k)
        end, ("n = %d, p = %g"):format(n, p))
      end
    end)

    it("both fit at their largest", function()
      local lam, n = single and 1 << 24 or 1 << 62, single and 1 << 24 or 1 << 53
      check_huge(draw("poisson", { lam = lam, precision = precision }):eval(), lam, lam, "poisson")
      check_huge(draw("binomial", { n = n, p = 0.5, precision = precision }):eval(), n // 2, n / 4, "binomial")
      check_counts(draw("binomial", { n = n, p = 12 / n, precision = precision }), 12, 12, n, function(k)
        return statistics.poisson_chance(12, k)
      end, "rare successes")
    end)

    it("both are constant at their ends", function()
      support.same({ 0, 0 }, extremes(draw("poisson", { lam = 0, precision = precision }):eval()))
      for _, case in ipairs { { 0, 0.5, 0 }, { 50, 0, 0 }, { 50, 1, 50 } } do
        local values = draw("binomial", { n = case[1], p = case[2], precision = precision }):eval()
        support.same({ case[3], case[3] }, extremes(values))
      end
    end)
  end)
end
