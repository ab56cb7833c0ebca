local ca = require "clarray"
local statistics = require "spec.random.statistics"
local support = require "spec.support"

local NAN = 0 / 0

describe("arrays of parameters", function()
  it("broadcast, and give what numbers give", function()
    local function columns(method, options)
      local rng = ca.random.generator(9)
      return rng[method](rng, { 50, 3 }, options):totable()
    end
    for method, case in pairs {
      normal = { "std", { 0, 1, 9.5 }, { mean = 4 } },
      gamma = { "shape", { 0.25, 1, 30 }, {} },
      poisson = { "lam", { 0, 3, 400 }, {} },
      integers = { "high", { -7, 2, 1 << 40 }, { low = -7 } },
      bernoulli = { "p", { 0, 0.375, 1 }, {} },
    } do
      local name, values, options = table.unpack(case)
      options[name] = values
      local together = columns(method, options)
      for column, value in ipairs(values) do
        options[name] = value
        for row, alone in ipairs(columns(method, options)) do
          support.same(alone[column], together[row][column], 0, method)
        end
      end
    end
  end)

  it("give their shape to a draw without one", function()
    local rng = ca.random.generator(9)
    local values = rng:uniform(nil, { low = { { 0 }, { 10 } }, high = ca.array { { 1, 2, 3 }, { 11, 12, 13 } } })
    support.same({ 2, 3 }, values.shape)
    assert.is_true(values[1]:max() < 3 and values[2]:min() >= 10)
    support.same({ 0 }, rng:poisson(nil, { lam = ca.zeros(0) }).shape)
    support.same(7, rng:integers(nil, { low = 7, high = 7 }))
    support.same({}, rng:uniform({}).shape)
  end)

  it("of uint64 count as positive from 2^63", function()
    local rng, huge = ca.random.generator(9), ca.array({ math.mininteger }, { dtype = "uint64" })
    support.same({ 2 ^ 63 }, rng:uniform(nil, { low = huge, high = 2 ^ 63 }))
    support.fails("uniform: low (9.2233720368548e+18) is above high (5)", function()
      rng:uniform(nil, { low = huge, high = 5 })
    end)
    support.fails("binomial: n must be at most 2^", function()
      rng:binomial(nil, { n = huge, p = 0.5 })
    end)
  end)

  it("may be draws themselves", function()
    local rng, count = ca.random.generator(9), 100000
    local mixture = rng:poisson(count, { lam = rng:gamma(count, { shape = 5, scale = 2 }) })
    statistics.moments(mixture:totable(), 10, 30, "negative binomial")
  end)
end)

describe("streams and seeds", function()
  it("are uncorrelated with their neighbours", function()
    local function normals(seed, stream)
      return ca.random.generator(seed, { stream = stream }):normal(1 << 20, { dtype = "float32" })
    end
    for _, other in ipairs { { 2, 0 }, { 1, 1 }, { 1 | 1 << 32, 0 }, { 1, 1 << 32 } } do
      statistics.near(0, (normals(1, 0) * normals(other[1], other[2])):mean(), 2 ^ -10, "correlation")
    end
  end)
end)

describe("a bad argument", function()
  local single = "float32"
  for _, case in ipairs {
    { "normal", { std = -1 }, "std must be at least 0, not -1" },
    { "normal", { std = { 1, -2.5, 3 } }, "std must be at least 0, not -2.5" },
    { "normal", { mean = NAN }, "mean must be finite, not NaN" },
    { "normal", { mean = { 1, NAN, 2 } }, "mean must be finite, not NaN" },
    { "normal", { mean = 1e300, dtype = single }, "mean must be within the range of the dtype, not 1e+300" },
    { "normal", { mean = { 1, 2 } }, "mean has shape {2}, which does not broadcast to {3}" },
    { "normal", { mean = { { re = 1, im = 2 } } }, "mean must hold real numbers, not complex" },
    { "normal", { mean = "0" }, "mean must be a number, not the string '0'" },
    { "normal", { sigma = 1 }, "unknown option 'sigma'; the options are mean, std, dtype" },
    { "normal", { dtype = "int32" }, "dtype must be float32 or float64, not int32" },
    { "uniform", { low = 2, high = 1 }, "low (2) is above high (1)" },
    { "uniform", { low = { 0, 2, 0 }, high = { 3, 1, 3 } }, "low is above high in some place" },
    { "uniform", { high = math.huge }, "high must be finite, not inf" },
    { "uniform", { low = -3e38, high = 3e38, dtype = single }, "high - low is too large for float32" },
    { "integers", { low = 5, high = 4 }, "low (5) is above high (4)" },
    { "integers", { low = 0.5, high = 4 }, "low must be an integer, not 0.5" },
    { "integers", { high = { 1.5, 2, 3 } }, "high must hold integers, not float" },
    { "integers", { high = 256, dtype = "uint8" }, "high must be a value that the dtype can hold, not 256" },
    { "integers", { low = { -1, 0, 0 }, dtype = "uint64" }, "low must be a value that the dtype can hold, not -1" },
    { "integers", { dtype = single }, "dtype must be an integer type, not float32" },
    { "bits", { dtype = "int8" }, "dtype must be uint32 or uint64, not int8" },
    { "bernoulli", { p = 1.5 }, "p must be from 0 to 1, not 1.5" },
    { "exponential", { scale = -1 }, "scale must be at least 0" },
    { "lognormal", { sigma = -1 }, "sigma must be at least 0" },
    { "gamma", {}, "the option shape must be given" },
    { "gamma", { shape = -1 }, "shape must be at least 0" },
    { "beta", { a = 1, b = 0 }, "b must be above 0, not 0" },
    { "beta", { a = 1e-60, b = 1, dtype = single }, "a must be within the range of the dtype" },
    { "poisson", { lam = -1 }, "lam must be at least 0" },
    { "poisson", { lam = 1e19 }, "lam must be at most 2^" },
    { "poisson", { lam = 1e8, precision = single }, "lam must be at most 2^24 in float32 precision" },
    { "poisson", { lam = 200, dtype = "uint8" }, "lam must be small enough for every count to fit the dtype" },
    { "poisson", { precision = "half" }, "precision must be one of float32, float64" },
    { "binomial", { n = -1, p = 0.5 }, "n must be at least 0" },
    { "binomial", { n = 2.5, p = 0.5 }, "n must be an integer" },
    { "binomial", { n = (1 << 53) + 1, p = 0.5 }, "n must be at most 2^" },
    { "binomial", { n = 3, p = NAN }, "p must be from 0 to 1, not NaN" },
  } do
    local method, options, message = table.unpack(case)
    it(("to %s gives '%s', and takes no bits"):format(method, message), function()
      local rng = ca.random.generator(1)
      support.fails(method .. ": " .. message, function()
        rng[method](rng, 3, options)
      end)
      assert.equal(0, rng:state().block)
    end)
  end

  it("of any other kind is named too", function()
    local rng = ca.random.generator(1)
    for message, call in pairs {
      ["generator: the seed must be an integer, not 1.5"] = { ca.random.generator, 1.5 },
      ["generator: stream must be an integer"] = { ca.random.generator, 1, { stream = "a" } },
      ["seed: the seed must be an integer"] = { ca.seed, "a" },
      ["randn: shape {-1} has a negative length"] = { ca.randn, -1 },
      ["rand: expected a table of options (low, high, dtype), not 4"] = { ca.rand, 3, 4 },
      ["normal: expected a generator, not 3: call its methods with a colon"] = { rng.normal, 3 },
      ["set_state: expected a table with seed, stream and block"] = { rng.set_state, rng, { seed = 5 } },
      ["2^40"] = { ca.rand, { 1e9, 1e9 } },
    } do
      support.fails(message, function()
        call[1](table.unpack(call, 2))
      end)
    end
    assert.same({ seed = 1, stream = 0, block = 0 }, rng:state())
  end)
end)

describe("a device without doubles", function()
  it("draws in float32, and gives the same integers and float32 draws", function()
    local function draws()
      local rng = ca.random.generator(4)
      return {
        rng:integers(99):totable(), rng:bernoulli(99, { p = 0.1 }):totable(),
        rng:poisson(99, { lam = 30, precision = "float32" }):totable(),
      }
    end
    local expected = draws()
    support.tuned({ fp64 = false }, function()
      support.same(expected, draws())
      assert.equal("float32", ca.randn(3).dtype)
      support.fails("float64", function()
        ca.randn(3, { dtype = "float64" })
      end)
    end)
  end)
end)
