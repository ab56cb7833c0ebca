local ca = require "clarray"
local philox = require "spec.random.philox"
local statistics = require "spec.random.statistics"
local support = require "spec.support"

local COUNT = 100000

local function draw(method, options, dtype)
  local rng, label = ca.random.generator(2024), method .. " " .. dtype
  for name, value in pairs(options) do
    label = ("%s %s=%s"):format(label, name, value)
  end
  options.dtype = dtype
  local values = rng[method](rng, COUNT, options)
  assert.equal(dtype, values.dtype)
  return values:totable(), label
end

local function fits(method, options, dtype, expected)
  local values, label = draw(method, options, dtype)
  statistics.moments(values, expected.mean, expected.variance, label)
  statistics.kolmogorov(values, expected.cdf, label, expected.least, expected.most)
  return values
end

local function normal(mean, variance)
  return { mean = mean, variance = variance, cdf = function(x)
    return statistics.normal_cdf((x - mean) / math.sqrt(variance))
  end }
end

-- A generator whose next block is `word` four times, found by running Philox backwards under key 0.
local function generator_of(word)
  local function undo(low, factor)
    local inverse = factor
    for _ = 1, 5 do
      inverse = inverse * (2 - factor * inverse)
    end
    local input = low * inverse & 0xFFFFFFFF
    return input, input * factor >> 32
  end
  local a, b, c, d = word, word, word, word
  for round = 9, 0, -1 do
    local first, first_high = undo(d, 0xD2511F53)
    local third, third_high = undo(b, 0xCD9E8D57)
    a, b, c, d = first, a ~ third_high ~ (round * 0x9E3779B9 & 0xFFFFFFFF), third,
      c ~ first_high ~ (round * 0xBB67AE85 & 0xFFFFFFFF)
  end
  local state = { seed = 0, block = a | b << 32, stream = c | d << 32 }
  assert.same({ word, word, word, word }, philox(0, state.stream, state.block, 4))
  return ca.random.generator(0):set_state(state)
end

for _, dtype in ipairs(support.real_dtypes) do
  local single = dtype == "float32"

  describe("in " .. dtype, function()
    it("uniform fills its interval", function()
      for _, bounds in ipairs { { 0, 1 }, { -3, 7.5 }, { 0, 1e-30 }, { -1e38, 1e38 } } do
        local low, width = bounds[1], bounds[2] - bounds[1]
        local values = fits("uniform", { low = low, high = bounds[2] }, dtype, {
          mean = low + width / 2, variance = width ^ 2 / 12, cdf = function(x)
            return (x - low) / width
          end,
        })
        assert.is_true(values[1] >= low and values[COUNT] < bounds[2])
      end
    end)

    it("uniform never rounds up to high, even where few numbers lie between", function()
      local low = single and 1 << 23 or 1 << 52
      local values, label = draw("uniform", { low = low, high = low + 3 }, dtype)
      statistics.equally_likely(values, low, low + 2, label)
    end)

    it("normal and lognormal fit", function()
      for _, case in ipairs { { 0, 1 }, { -50, 3 }, { 0, 1e-30 }, { 1e30, 1e29 } } do
        fits("normal", { mean = case[1], std = case[2] }, dtype, normal(case[1], case[2] ^ 2))
      end
      for _, sigma in ipairs { 1e-3, 0.5, 10 } do
        local values, label = draw("lognormal", { mean = 2, sigma = sigma }, dtype)
        local logarithms = support.list(COUNT, function(i)
          return math.log(values[i])
        end)
        statistics.moments(logarithms, 2, sigma ^ 2, label)
        statistics.kolmogorov(logarithms, normal(2, sigma ^ 2).cdf, label)
      end
    end)

    it("normal has the right tails", function()
      local size, rng = 1 << 26, ca.random.generator(8)
      for _, sigmas in ipairs { 3, 4, 5 } do
        local expected = 2 * size * statistics.normal_cdf(-sigmas)
        local found = rng:normal(size, { dtype = dtype }):abs():gt(sigmas):sum()
        statistics.near(expected, found, math.sqrt(expected), "beyond " .. sigmas)
      end
    end)

    it("all-zero and all-one bits give finite values, and uniforms below 1", function()
      local options, bits = { dtype = dtype }, single and 32 or 64
      support.same({ 0, 0 }, generator_of(0):uniform(2, options))
      support.same(1 - 2 ^ (single and -24 or -53), generator_of(0xFFFFFFFF):uniform(2, options)[2])
      local furthest = math.sqrt(2 * (bits + 1) * math.log(2))
      assert.is_true(furthest > 6.7)
      support.same({ furthest, 0 }, generator_of(0):normal(2, options), 1e-5)
      support.same({ 0, 0 }, generator_of(0xFFFFFFFF):normal(2, options), 1e-3)
      support.same(furthest ^ 2 / 2, generator_of(0):exponential(2, options)[1], 1e-6)
      assert.is_true(generator_of(0xFFFFFFFF):exponential(2, options)[1] > 0)
    end)

    it("exponential fits", function()
      for _, scale in ipairs { 1, 1e-25, 1e30 } do
        fits("exponential", { scale = scale }, dtype, { mean = scale, variance = scale ^ 2, cdf = function(x)
          return 1 - math.exp(-x / scale)
        end })
      end
    end)

    it("gamma fits, from tiny shapes to huge ones", function()
      for _, shape in ipairs { 0.002, 0.3, 0.999, 1, 2.5, 40, 1e4 } do
        fits("gamma", { shape = shape, scale = 3 }, dtype, {
          mean = 3 * shape, variance = 9 * shape, least = 1e-36, cdf = function(x)
            return statistics.gamma_cdf(shape, x / 3)
          end,
        })
      end
      local huge = single and 1e8 or 1e24
      fits("gamma", { shape = huge }, dtype, normal(huge, huge))
    end)

    it("beta fits, also where both gammas underflow", function()
      for _, case in ipairs { { 2, 3 }, { 0.5, 0.5 }, { 1, 1 }, { 0.1, 5 }, { 300, 0.7 }, { 0.002, 0.003 } } do
        local a, b = case[1], case[2]
        fits("beta", { a = a, b = b }, dtype, {
          mean = a / (a + b), variance = a * b / (a + b) ^ 2 / (a + b + 1), least = 1e-36, most = 1 - 1e-5,
          cdf = function(x)
            return statistics.beta_cdf(a, b, x)
          end,
        })
      end
      fits("beta", { a = 1e7, b = 1e7 }, dtype, normal(0.5, 1 / (8e7 + 4)))
      local ends, label = draw("beta", { a = 1e-37, b = 3e-37 }, dtype)
      statistics.chi_square(ends, 0, 1, function(k)
        return k == 1 and 0.25 or 0.75
      end, label)
      support.same(0.5, draw("beta", { a = 3e38, b = 3e38 }, dtype)[1], 1e-6)
    end)

    it("a spread of 0 gives a constant", function()
      for method, case in pairs {
        uniform = { 4, { low = 4, high = 4 } }, normal = { -2, { mean = -2, std = 0 } },
        exponential = { 0, { scale = 0 } }, gamma = { 0, { shape = 0 } },
      } do
        local values = draw(method, case[2], dtype)
        table.sort(values)
        support.same({ case[1], case[1] }, { values[1], values[COUNT] }, 0, method)
      end
    end)
  end)
end
