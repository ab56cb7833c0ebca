-- The engine, and the mapping from its bits that docs/random.md gives.
local ca = require "clarray"
local philox = require "spec.random.philox"
local statistics = require "spec.random.statistics"
local support = require "spec.support"
local same, list = support.same, support.list

local SEED, STREAM = 0x9E3779B97F4A7C15, 0x0123456789ABCDEF

local function generator(block)
  return ca.random.generator(0):set_state { seed = SEED, stream = STREAM, block = block or 0 }
end

local function long_words(block, count)
  local words = philox(SEED, STREAM, block, 2 * count)
  return list(count, function(i)
    return words[2 * i - 1] | words[2 * i] << 32
  end)
end

-- (word + 1/2) / 2^bits
local function fractions(dtype, count, block)
  local words = philox(SEED, STREAM, block or 0, 2 * count)
  return list(count, function(i)
    return (dtype == "float32" and words[i] + 0.5 or words[2 * i] + (words[2 * i - 1] + 0.5) / 2 ^ 32) / 2 ^ 32
  end)
end

-- The same for one element of a rejection sampler, on one turn.
local function turn_fraction(dtype, i, turn)
  local sharing = dtype == "float32" and 4 or 2
  return fractions(dtype, sharing, (i - 1) // sharing * 128 + turn)[(i - 1) % sharing + 1]
end

-- Marsaglia and Tsang's method as they give it.
local function gamma(dtype, i, shape, first_turn)
  local d, first = shape + (shape < 1 and 1 or 0) - 1 / 3, i - 1 + i % 2
  for turn = first_turn + 1, first_turn + 61, 2 do
    local wave = i == first and math.cos or math.sin
    local x = math.sqrt(-2 * math.log(turn_fraction(dtype, first, turn)))
      * wave(2 * math.pi * turn_fraction(dtype, first + 1, turn))
    local v = (1 + x / math.sqrt(9 * d)) ^ 3
    if v > 0 and math.log(turn_fraction(dtype, i, turn + 1)) < x * x / 2 + d - d * v + d * math.log(v) then
      return d * v * (shape < 1 and turn_fraction(dtype, i, first_turn) ^ (1 / shape) or 1)
    end
  end
end

local function inverted(dtype, i, chance)
  local count, rest = 0, turn_fraction(dtype, i, 0)
  while rest >= chance(count) do
    count, rest = count + 1, rest - chance(count)
  end
  return count
end

-- Hoermann's method, without its shortcuts.
local function transformed(dtype, i, hat, chance)
  for turn = 0, 126, 2 do
    local u, v = turn_fraction(dtype, i, turn) - 0.5, turn_fraction(dtype, i, turn + 1)
    local margin = 0.5 - math.abs(u)
    local k = math.floor((2 * hat.a / margin + hat.b) * u + hat.centre)
    if k >= 0 and k <= hat.most and v * hat.height / (hat.a / margin ^ 2 + hat.b) <= chance(k) then
      return k
    end
  end
end

describe("the bits", function()
  it("equal Random123's for any key, stream and counter", function()
    support.in_both_shapes(function()
      for _, seed in ipairs { 0, 1, -1, SEED } do
        for _, stream in ipairs { 0, -1, STREAM } do
          same(philox(seed, stream, 0, 1001), ca.random.generator(seed, { stream = stream }):bits(1001))
        end
      end
      for _, block in ipairs { (1 << 32) - 3, math.maxinteger - 2, -100 } do
        same(philox(SEED, STREAM, block, 101), generator(block):bits(101))
      end
    end)
    same(long_words(0, 37), generator():bits(37, { dtype = "uint64" }))
  end)

  it("start each call on a fresh block, whenever it is evaluated", function()
    local rng = generator()
    local first, empty, second, third = rng:bits(5), rng:bits { 3, 0 }, rng:bits { 2, 2 }, rng:bits(1)
    same(philox(SEED, STREAM, 3, 1), third)
    same(philox(SEED, STREAM, 2, 4), second:flatten())
    same({ 3, 0 }, empty.shape)
    same(philox(SEED, STREAM, 0, 5), first)
  end)

  it("do not repeat after 2^32 draws, and take no memory in a reduction", function()
    local size, tail = (1 << 32) + 1003, 0
    for _, word in ipairs(philox(SEED, STREAM, 1 << 30, 1003)) do
      tail = tail + word
    end
    local growth = support.counted(function()
      same(tail, (generator():bits(size) * ca.range(1, size):gt(1 << 32)):sum())
    end)
    assert.is_true(growth.bytes_peak < 4 * size / 1000)
  end)

  it("end with an error, and do not wrap around", function()
    local rng = generator(-3)
    rng:bits(8)
    support.fails("bits: the generator has used all 2^64 blocks", function()
      rng:bits(1)
    end)
  end)
end)

describe("the mapping from bits", function()
  it("gives uniforms their top 24 or 53 bits", function()
    local words, longs = philox(SEED, STREAM, 0, 999), long_words(0, 999)
    for _, dtype in ipairs(support.real_dtypes) do
      local expected = list(999, function(i)
        return dtype == "float32" and (words[i] >> 8) / 2 ^ 24 or (longs[i] >> 11) / 2 ^ 53
      end)
      same(expected, generator():uniform(999, { dtype = dtype }))
    end
  end)

  it("gives normals by Box and Muller's transform, and exponentials by a logarithm", function()
    for _, dtype in ipairs(support.real_dtypes) do
      local count, tolerance = 50001, dtype == "float32" and 4e-6 or 4e-15
      local exact = fractions(dtype, count + 1)
      local function exponential(i)
        return -math.log(dtype == "float32" and support.to_float32(exact[i]) or exact[i])
      end
      local normals = list(count, function(i)
        local first = i - 1 + i % 2
        local wave = i == first and math.cos or math.sin
        return math.sqrt(2 * exponential(first)) * wave(2 * math.pi * exact[first + 1])
      end)
      same(normals, generator():normal(count, { dtype = dtype }), 2 * tolerance)
      same(list(count, exponential), generator():exponential(count, { dtype = dtype }), tolerance)
    end
  end)

  it("gives the same normals and exponentials, to the documented tolerance, without inline PTX", function()
    for _, dtype in ipairs(support.real_dtypes) do
      for _, method in ipairs { "normal", "exponential" } do
        local function draw()
          return generator()[method](generator(), 1 << 22, { dtype = dtype }):eval()
        end
        local usual = draw()
        support.tuned({ inline_ptx = false }, function()
          assert.near(0, (draw() - usual):abs():max(), dtype == "float32" and 1e-5 or 1e-13)
        end)
      end
    end
  end)

  it("gives a bernoulli by comparing 63 bits", function()
    local all = philox(SEED, STREAM, 0, 1000)
    local function bits_of(i)
      local at = (i - 1) // 4 * 8 + (i - 1) % 4 + 1
      return all[at] >> 1 << 32 | all[at + 4]
    end
    same(list(500, function(i)
      return bits_of(i) < 0.3 * 2 ^ 63
    end), generator():bernoulli(500, { p = 0.3 }))
    for step, outcome in pairs { [4096] = true, [-4096] = false } do
      same(outcome, generator():bernoulli(500, { p = (bits_of(77) + step) / 2 ^ 63 })[77])
    end
  end)

  it("gives integers by multiplying, and takes another turn where that would be biased", function()
    -- Of 3 * 2^62 values, a word gives floor(3/4 word); one that divides by 4 would favour some.
    local rejected = 0
    local expected = list(200, function(i)
      for turn = 0, 127 do
        local word = long_words((i - 1) // 2 * 128 + turn, 2)[2 - i % 2]
        if word & 3 ~= 0 then
          return math.mininteger + 3 * (word >> 2) + 3 * (word & 3) // 4
        end
        rejected = rejected + 1
      end
    end)
    assert.is_true(rejected > 30)
    support.in_both_shapes(function()
      same(expected, generator():integers(200, { low = math.mininteger, high = (1 << 62) - 1 }))
    end)
  end)

  it("gives gamma and beta by Marsaglia and Tsang's method", function()
    for _, dtype in ipairs(support.real_dtypes) do
      local tolerance = dtype == "float32" and 2e-5 or 1e-13
      for _, shape in ipairs { 0.4, 1, 7.5 } do
        same(list(500, function(i)
          return gamma(dtype, i, shape, 0)
        end), generator():gamma(500, { shape = shape, dtype = dtype }), tolerance)
      end
      same(list(500, function(i)
        return 1 / (1 + gamma(dtype, i, 2, 64) / gamma(dtype, i, 0.5, 0))
      end), generator():beta(500, { a = 0.5, b = 2, dtype = dtype }), tolerance)
    end
  end)

  it("gives counts by inversion below a mean of 10, and by Hoermann's method above", function()
    local function poisson(lam)
      local b = 0.931 + 2.53 * math.sqrt(lam)
      local hat = { a = 0.02483 * b - 0.059, b = b, centre = lam + 0.43, most = math.huge }
      hat.height = 1.1239 + 1.1328 / (b - 3.4)
      return "poisson", { lam = lam }, lam >= 10 and hat, function(k)
        return statistics.poisson_chance(lam, k)
      end
    end
    local function binomial(n, p)
      local spread = math.sqrt(n * p * (1 - p))
      local b = 1.15 + 2.53 * spread
      local hat = { a = 0.0248 * b + 0.01 * p - 0.0873, b = b, centre = n * p + 0.5, most = n }
      hat.height = (2.83 + 5.1 / b) * spread * statistics.binomial_chance(n, p, math.floor((n + 1) * p))
      return "binomial", { n = n, p = p }, n * p >= 10 and hat, function(k)
        return statistics.binomial_chance(n, p, k)
      end
    end
    for _, dtype in ipairs(support.real_dtypes) do
      for _, case in ipairs { { poisson(3) }, { poisson(11.5) }, { binomial(20, 0.25) }, { binomial(90, 0.375) } } do
        local method, options, hat, chance = table.unpack(case)
        local rng = generator()
        options.precision = dtype
        same(list(2000, function(i)
          return hat and transformed(dtype, i, hat, chance) or inverted(dtype, i, chance)
        end), rng[method](rng, 2000, options), 0, method)
      end
    end
  end)

  it("moves the generator past every block that a draw may read", function()
    local single = { shape = 2, dtype = "float32" }
    for _, case in ipairs {
      { 3, "uniform", { dtype = "float32" } }, { 3, "lognormal", { dtype = "float32" } }, { 6, "bernoulli" },
      { 5 * 128, "integers", { dtype = "int8" } }, { 3 * 128, "gamma", single },
      { 3 * 128, "binomial", { n = 5, p = 0.5, precision = "float32" } },
    } do
      local rng = generator(7)
      rng[case[2]](rng, 9, case[3])
      same(7 + case[1], rng:state().block, 0, case[2])
    end
  end)
end)

describe("a generator's state", function()
  it("is a plain table that restores in another process", function()
    local rng = generator()
    rng:normal(1001)
    local state = rng:state()
    assert.is_nil(getmetatable(state))
    local output = support.run_script(([[
      local rng = ca.random.generator():set_state { seed = %d, stream = %d, block = %d }
      io.write(table.concat(rng:bits(3):totable(), " "))]]):format(state.seed, state.stream, state.block))
    assert.equal(table.concat(rng:bits(3):totable(), " "), output)
  end)

  it("is a copy, which later draws leave alone", function()
    local rng = generator()
    local state = rng:state()
    local first = rng:bits(9)
    same(first:totable(), rng:set_state(state):bits(9))
    assert.equal("generator (seed 5, stream 2, block 0)", tostring(ca.random.generator(5, { stream = 2 })))
  end)
end)

describe("the default generator", function()
  it("follows ca.seed", function()
    local rng, default = ca.random.generator(42), ca.random.default_generator()
    ca.seed(42)
    same(rng:uniform({ 2, 3 }, { high = 5 }):totable(), ca.rand({ 2, 3 }, { high = 5 }))
    same(rng:normal(7):totable(), ca.randn(7))
    same(rng:normal(), ca.randn())
    assert.same(rng:state(), default:state())
  end)

  it("is seeded by the system until then, as is a generator without a seed", function()
    local source = "io.write(ca.random.default_generator():state().seed)"
    assert.not_equal(tonumber((support.run_script(source))), tonumber((support.run_script(source))))
    assert.not_equal(ca.random.generator():state().seed, ca.random.generator():state().seed)
  end)
end)
