-- Permutations, shuffles and choices.
local ca = require "clarray"
local philox = require "spec.random.philox"
local statistics = require "spec.random.statistics"
local support = require "spec.support"
local same, list = support.same, support.list

local function counting(n)
  return list(n, function(i)
    return i
  end)
end

local function sorted(array)
  local values = array:totable()
  table.sort(values)
  return values
end

local function count_cycles(order)
  local seen, cycles = {}, 0
  for start = 1, #order do
    cycles = cycles + (seen[start] and 0 or 1)
    local at = start
    while not seen[at] do
      seen[at], at = true, order[at]
    end
  end
  return cycles
end

-- The network of docs/random.md, for the position `from` of `size`.
local function keyed(seed, size, from)
  local keys, column_bits = philox(seed, 0, 0, 12), math.ceil(math.log(size, 2)) // 2
  local rows, position = ((size - 1) >> column_bits) + 1, from - 1
  local function scramble(x, key, range)
    x = (x + key) * 0x9E3779B1 & 0xFFFFFFFF
    x = (x ~ x >> 16) * 0x85EBCA6B & 0xFFFFFFFF
    return ((x ~ x >> 13) * 0xC2B2AE35 & 0xFFFFFFFF) * range >> 32
  end
  repeat
    local row, column = position >> column_bits, position % (1 << column_bits)
    for round = 1, 12, 2 do
      column = (column + scramble(row, keys[round], 1 << column_bits)) % (1 << column_bits)
      row = (row + scramble(column, keys[round + 1], rows)) % rows
    end
    position = row << column_bits | column
  until position < size
  return position + 1
end

describe("permutation", function()
  it("holds each of 1 to n once", function()
    local rng = ca.random.generator(1)
    for _, n in ipairs { 0, 1, 2, 17, 4096, 4097, 8192, 100003 } do
      local order = rng:permutation(n)
      assert.equal("int64", order.dtype)
      same(counting(n), sorted(order))
    end
  end)

  it("follows the documented mapping", function()
    local keys, order = ca.random.generator(5):bits(50, { dtype = "uint64" }):totable(), counting(50)
    table.sort(order, function(a, b)
      return math.ult(keys[a], keys[b])
    end)
    same(order, ca.random.generator(5):permutation(50))
    support.in_both_shapes(function()
      for _, size in ipairs { 4097, 1000003, (1 << 40) - 5 } do
        same(list(1000, function(i)
          return keyed(5, size, i)
        end), ca.random.generator(5):choice(size, 1000, { replace = false }))
      end
    end)
  end)

  it("gives every order of a short list equally often", function()
    local rng, numbers, known = ca.random.generator(2), {}, 0
    local orders = list(2400, function()
      local name = table.concat(rng:permutation(4):totable())
      if not numbers[name] then
        known = known + 1
        numbers[name] = known
      end
      return numbers[name]
    end)
    statistics.equally_likely(orders, 1, 24, "orders")
  end)

  it("has the cycles, the parity and the pairs of a uniform one", function()
    for _, n in ipairs { 4097, 8192 } do
      local rng, runs, harmonic = ca.random.generator(3), 500, math.log(n) + 0.5772
      local cycles, parities, firsts, gaps = {}, {}, {}, {}
      for run = 1, runs do
        local order = rng:permutation(n):totable()
        cycles[run] = count_cycles(order)
        parities[run], firsts[run] = cycles[run] % 2, (order[n] - 1) * 8 // n
        for i = 1, 400 do
          gaps[#gaps + 1] = (order[i + 1] - order[i]) % n
        end
      end
      statistics.moments(cycles, harmonic, harmonic - math.pi ^ 2 / 6, "cycles")
      statistics.equally_likely(parities, 0, 1, "parity")
      statistics.equally_likely(firsts, 0, 7, "last element")
      statistics.equally_likely(gaps, 1, n - 1, "gaps")
    end
  end)

  it("rises as often as it falls in a very long array", function()
    local n = (1 << 24) + 1
    local order <close> = ca.random.generator(4):permutation(n):eval()
    for _, lag in ipairs { 1, 4096 } do
      local rises = order[{ { 1 + lag, n } }]:gt(order[{ { 1, n - lag } }]):sum()
      statistics.near((n - lag) / 2, rises, math.sqrt(n / 12), "rises at lag " .. lag)
    end
    same(n * (n + 1) // 2, order:sum())
  end)

  it("of an array is a copy, shuffled along an axis", function()
    local order, matrix = ca.random.generator(6):permutation(5):totable(), ca.range(1, 10):reshape { 2, 5 }
    same({ order, (ca.array(order) + 5):totable() }, ca.random.generator(6):permutation(matrix, { axis = -1 }))
    same(counting(10), matrix:flatten())
  end)
end)

describe("shuffle", function()
  it("reorders the rows of a view in place, and nothing else", function()
    local order, matrix = ca.random.generator(6):permutation(9):totable(), ca.range(1, 27):reshape({ 9, 3 }):eval()
    local view = matrix[{ {}, { 1, 2 } }]
    assert.equal(view, ca.random.generator(6):shuffle(view))
    same(list(9, function(row)
      return { 3 * order[row] - 2, 3 * order[row] - 1, 3 * row }
    end), matrix)
  end)

  it("reorders a long array, an empty one and a table", function()
    local long, entries = ca.range(1, 5000), counting(9)
    ca.random.generator(6):shuffle(long)
    same(ca.random.generator(6):permutation(5000):totable(), long)
    same({ 0, 2 }, ca.random.generator(6):shuffle(ca.zeros { 0, 2 }).shape)
    local returned = ca.random.generator(6):shuffle(entries)
    same(entries, returned)
    same(entries, ca.random.generator(6):permutation(9))
  end)
end)

describe("choice", function()
  local weights = { 0, 1, 2, 0, 5, 0.25, 1.75, 0 }

  it("picks evenly, or by weight, and never a weight of 0", function()
    local rng = ca.random.generator(7)
    statistics.equally_likely(rng:choice({ 3, 4, 5, 6 }, 50000):totable(), 3, 6, "even")
    for _, scale in ipairs { 1, 1e-30, 5e37 } do
      local picks = rng:choice(8, 100000, { p = ca.array(weights, { dtype = "float32" }) * scale })
      statistics.chi_square(picks:totable(), 2, 7, function(k)
        return weights[k] / 10
      end, "weighted")
      assert.is_false(picks:eq(4):any())
    end
    same({ 2, 2, 2 }, rng:choice(3, 3, { p = { false, true, false } }))
  end)

  it("without replacement repeats nothing", function()
    local rng = ca.random.generator(8)
    same(counting(6), sorted(rng:choice(6, { 2, 3 }, { replace = false }):flatten()))
    same({ 2, 3, 5, 6, 7 }, sorted(rng:choice(8, 5, { replace = false, p = weights })))
    local growth = support.counted(function()
      local picks = sorted(rng:choice(1e12, 20000, { replace = false }))
      for i = 2, #picks do
        assert.is_true(picks[i] > picks[i - 1])
      end
      statistics.kolmogorov(picks, function(x)
        return x / 1e12
      end, "a few of many")
    end)
    assert.is_true(growth.bytes_peak < 1e6)
  end)

  it("without replacement takes each pick by weight from what is left", function()
    local rng, p = ca.random.generator(9), ca.array { 0.5, 0.3, 0.2 }
    local seconds = list(1500, function()
      return rng:choice(3, 2, { replace = false, p = p })[2]
    end)
    local chances = { 0.3 * 5 / 7 + 0.2 * 5 / 8, 0.5 * 3 / 5 + 0.2 * 3 / 8, 0.5 * 2 / 5 + 0.3 * 2 / 7 }
    statistics.chi_square(seconds, 1, 3, function(k)
      return chances[k]
    end, "second pick")
  end)

  it("keeps the other axes, and gives one member without a shape", function()
    local rng, matrix = ca.random.generator(10), ca.array { { 1, 2 }, { 3, 4 }, { 5, 6 } }
    same({ 4, 5, 2 }, rng:choice(matrix, { 4, 5 }).shape)
    same({ { 2, 2 }, { 4, 4 }, { 6, 6 } }, rng:choice(matrix, 2, { axis = 2, p = { 0, 1 } }))
    same({ 3, 4 }, rng:choice(matrix, nil, { p = { 0, 1, 0 } }))
    assert.equal(7.5, rng:choice { 7.5 })
    same({ 0 }, rng:choice(0, 0).shape)
  end)
end)

it("bad arguments to permutation, shuffle and choice are named", function()
  local rng = ca.random.generator(1)
  for message, call in pairs {
    ["permutation: n must be at least 0, not -1"] = { -1 },
    ["permutation: n must be an integer, not 2.5"] = { 2.5 },
    ["permutation: at most 2^40"] = { 1 << 41 },
    ["permutation: axis 2 is out of range"] = { { 1, 2 }, { axis = 2 } },
    ["shuffle: axis 1 is out of range"] = { 5 },
    ["choice: there is nothing to choose from"] = { 0, 1 },
    ["choice: cannot take 4 of 3 without replacement"] = { 3, 4, { replace = false } },
    ["choice: cannot take 2 without replacement: p has only 1"] = { 2, 2, { replace = false, p = { 1, 0 } } },
    ["choice: the weights in p sum to 0"] = { 2, 1, { p = { 0, 0 } } },
    ["choice: p must hold finite weights of at least 0"] = { 2, 1, { p = { 1, -1 } } },
    ["choice: p must hold finite weights"] = { 2, 1, { p = { 1, 0 / 0 } } },
    ["choice: p must be a list of 3 weights, but has shape {2}"] = { 3, 1, { p = { 1, 1 } } },
    ["choice: shape {-1} has a negative length"] = { 3, -1 },
  } do
    support.fails(message, function()
      rng[message:match "%a+"](rng, table.unpack(call))
    end)
  end
  support.fails("choice: expected a generator", function()
    rng.choice(3, 1)
  end)
  assert.equal(0, rng:state().block)
end)
