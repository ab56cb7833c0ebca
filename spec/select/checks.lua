-- Checks against plain Lua loops, which the specs run at many sizes and under many profiles.
local ca = require "clarray"
local support = require "spec.support"
local same, list = support.same, support.list

local checks = {}

-- Small integers, which every dtype holds and sums exactly.
function checks.numbers(count, low, high)
  return list(count, function()
    return math.random(low, high)
  end)
end

function checks.shaped(values, dtype, shape)
  return ca.array(values, { dtype = dtype }):reshape(shape)
end

-- `where` and `a[mask]` of `size` elements, of which about a share of `density` is kept.
function checks.compaction(size, density, dtype)
  local positions, kept = {}, {}
  local values = list(size, function(i)
    local value = math.random() < density and math.random(1, 100) or 0
    if value > 0 then
      positions[#positions + 1], kept[#kept + 1] = i, value
    end
    return value
  end)
  local a = ca.array(values, { dtype = dtype or "float32" })
  local label = ("%d of %s at %g"):format(size, a.dtype, density)
  same(positions, ca.where(a), 0, "where, " .. label)
  same(kept, a[a:ne(0)], 0, "selection, " .. label)
end

local combiners = {
  cumsum = function(a, b)
    return a + b
  end,
  cumprod = function(a, b)
    return a * b
  end,
  cummin = math.min,
  cummax = math.max,
}

-- A scan along the middle of {outer, length, inner}.
function checks.scan(name, dtype, outer, length, inner)
  local expected, walk = {}, 0
  local values = list(outer * length * inner, function()
    walk = walk + math.random(-3, 3) -- its extremes keep changing
    return name == "cumprod" and 2 * math.random(0, 1) - 1 or name == "cumsum" and math.random(0, 9) or walk
  end)
  for i, value in ipairs(values) do
    local starts_row = (i - 1) // inner % length == 0
    expected[i] = starts_row and value or combiners[name](expected[i - inner], value)
  end
  local result = ca[name](checks.shaped(values, dtype, { outer, length, inner }), { axis = 2 })
  same(expected, result:flatten(), 0, ("%s of %s {%d, %d, %d}"):format(name, dtype, outer, length, inner))
end

-- Reads, stores and adds `count` rows of `width` at random places among `length`.
function checks.indexing(length, count, width, dtype)
  local target, indices = checks.numbers(length * width, 0, 9), checks.numbers(count, 1, length)
  local values, taken = checks.numbers(count * width, 0, 3), {}
  local stored, added = table.move(target, 1, #target, 1, {}), table.move(target, 1, #target, 1, {})
  for i, value in ipairs(values) do
    local at = (indices[(i - 1) // width + 1] - 1) * width + (i - 1) % width + 1
    taken[i], stored[at], added[at] = target[at], value, added[at] + value
  end
  for i = 1, count, 3 do
    indices[i] = indices[i] - length - 1
  end
  local a, rows = checks.shaped(target, dtype, { length, width }), checks.shaped(values, dtype, { count, width })
  local b, at = a:copy(), ca.array(indices, { dtype = "int64" })
  local label = (" %d rows of %d %s among %d"):format(count, width, dtype, length)
  local picked = a[at]
  a[at] = rows
  same(taken, picked:flatten(), 0, "reading" .. label)
  same(stored, a:flatten(), 0, "storing" .. label)
  same(added, b:scatter_add(at, rows):flatten(), 0, "adding" .. label)
end

-- Counts and weighs `size` integers below `bins`.
function checks.counting(size, bins)
  local keys, weights = checks.numbers(size, 0, bins - 1), checks.numbers(size, -9, 9)
  local counts, sums = checks.numbers(bins, 0, 0), checks.numbers(bins, 0, 0)
  for i, key in ipairs(keys) do
    counts[key + 1], sums[key + 1] = counts[key + 1] + 1, sums[key + 1] + weights[i]
  end
  local a, label = ca.array(keys, { dtype = "int32" }), (" of %d in %d bins"):format(size, bins)
  same(counts, a:bincount { minlength = bins }, 0, "counts" .. label)
  same(sums, a:bincount { minlength = bins, weights = weights }, 0, "weights" .. label)
  same(counts, a:astype("float32"):histogram { bins = bins, range = { 0, bins } }, 0, "histogram" .. label)
end

-- Sums rows of `width` over runs of these lengths.
function checks.runs(lengths, width)
  local keys, values, totals = {}, {}, {}
  for run, length in ipairs(lengths) do
    totals[run] = checks.numbers(width, 0, 0)
    for _ = 1, length do
      keys[#keys + 1], values[#values + 1] = run % 2, checks.numbers(width, -99, 99)
      for column, value in ipairs(values[#values]) do
        totals[run][column] = totals[run][column] + value
      end
    end
  end
  same(totals, select(2, ca.reduce_by_key(keys, values)), 0, "sums of runs")
end

-- Each size, and its two neighbours.
function checks.around(sizes, check)
  for _, size in ipairs(sizes) do
    for near = size - 1, size + 1 do
      check(near)
    end
  end
end

return checks
