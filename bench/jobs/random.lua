-- Random draws. No peer gives the same values, so each result is checked by its mean and variance.
local ca = require "clarray"

local rng = ca.random.generator(1)

local function count(_, gpu)
  return gpu and 1 << 26 or 1 << 24
end

local function job(name, method, options, mean, variance, target)
  return {
    name = name, target = target or { gpu = 1, cpu = 2 }, inputs = count,
    run = function(n)
      return rng[method](rng, n, options)
    end,
    check = function(values, n)
      return math.abs(values:mean() - mean) < 6 * math.sqrt(variance / n)
        and math.abs(values:var() / variance - 1) < 0.01
    end,
  }
end

local e = math.exp(1)

return {
  job("randn", "normal", { dtype = "float32" }, 0, 1, { gpu = 1.2, cpu = 6 }),
  {
    name = "Monte Carlo mean", target = { gpu = 2.5 }, inputs = count,
    run = function(n)
      return ca.maximum(100 * ca.exp(0.03 + 0.2 * rng:normal(n, { dtype = "float32" })) - 100, 0):mean()
    end,
    check = function(mean, n) -- Black and Scholes's formula, without the discount
      return math.abs(mean - 10.98640) < 6 * 15.5 / math.sqrt(n)
    end,
  },
  job("randn float64", "normal", {}, 0, 1),
  job("uniform", "uniform", { dtype = "float32" }, 1 / 2, 1 / 12),
  job("uniform float64", "uniform", {}, 1 / 2, 1 / 12),
  job("integers", "integers", { low = 1, high = 1000 }, 500.5, 999999 / 12),
  job("integers int32", "integers", { low = 1, high = 1000, dtype = "int32" }, 500.5, 999999 / 12),
  job("bernoulli", "bernoulli", { p = 0.3 }, 0.3, 0.21),
  job("exponential", "exponential", { dtype = "float32" }, 1, 1),
  job("exponential float64", "exponential", {}, 1, 1),
  job("lognormal float64", "lognormal", { sigma = 0.5 }, e ^ 0.125, (e ^ 0.25 - 1) * e ^ 0.25),
  job("gamma 2.5", "gamma", { shape = 2.5, dtype = "float32" }, 2.5, 2.5),
  job("gamma 2.5 float64", "gamma", { shape = 2.5 }, 2.5, 2.5),
  job("gamma 0.5 float64", "gamma", { shape = 0.5 }, 0.5, 0.5),
  job("beta float64", "beta", { a = 2, b = 3 }, 0.4, 0.04),
  job("poisson 4", "poisson", { lam = 4 }, 4, 4),
  job("poisson 100", "poisson", { lam = 100 }, 100, 100),
  job("binomial 10", "binomial", { n = 10, p = 0.3 }, 3, 2.1),
  job("binomial 1000", "binomial", { n = 1000, p = 0.3 }, 300, 210),
  {
    name = "permutation", target = { gpu = 1, cpu = 2 }, inputs = count,
    run = function(n)
      return rng:permutation(n)
    end,
    check = function(order, n)
      return ca.equal(order:sort(), ca.range(1, n))
    end,
  },
}
