-- Counting by bin and by run of equal keys.
---@class clarray
local ca, support = ...
---@cast support clarray.Support
local on_device_of = support.part "common/device"

---@param array clarray.Array
---@return string
local function shape_of(array)
  return "{" .. table.concat(array.shape, ", ") .. "}"
end

---@param array clarray.Array
---@param what string
local function check_vector(array, what)
  if array.ndim ~= 1 then
    support.fail(("%s must be a vector, not of shape %s"):format(what, shape_of(array)))
  end
end

---@param array clarray.Array
---@return boolean
local function is_floating(array)
  return array.dtype:find "^[fc]" ~= nil
end

-- Topic: selecting

---Entry `v + 1` counts the elements that equal `v`, or sums their weights.
---Example: `ca.bincount { 0, 2, 2 }` gives `{ 1, 0, 2 }`
---@param array clarray.ArrayLike
---@param options? { weights: clarray.ArrayLike?, minlength: integer? }
---@return clarray.Array
function ca.bincount(array, options)
  options = support.options("weights, minlength", options)
  local _ <close> = on_device_of(array, options.weights)
  array = support.array(array)
  local length = support.integer(options.minlength or 0, "minlength")
  if length < 0 then
    support.fail(("minlength must not be negative, and is %d"):format(length))
  elseif array.size > 0 and is_floating(array) then
    support.fail(("counts integers, not %s: use ca.histogram"):format(array.dtype))
  elseif array.size > 0 then
    -- As unsigned, a negative element is the largest, so one pass finds either.
    local largest = array:astype("uint64"):max()
    if largest < 0 and array.dtype ~= "uint64" then
      support.fail(("counts integers from 0, and the array holds %d"):format(array:min()))
    elseif math.ult(1 << 40, largest) then
      support.fail(("the array holds %.0f, which needs too many bins: use ca.unique"):format(largest % 2 ^ 64))
    end
    length = math.max(length, largest + 1)
  end
  local weights = options.weights and support.array(options.weights)
  return (support.tally(array, length, weights and (is_floating(weights) and weights or weights * 1.0)))
end

---@param array clarray.Array
---@param range any
---@return number low
---@return number high
local function outer_edges(array, range)
  local low, high = 0, 1
  if range ~= nil and (type(range) ~= "table" or #range ~= 2) then
    support.fail "range must be {low, high}"
  elseif range then
    low, high = support.number(range[1], "range's low end"), support.number(range[2], "range's high end")
  elseif array.size > 0 then
    low, high = (array * 1.0):min(), (array * 1.0):max()
  end
  local is_finite = low <= high and high * 1.0 - low < math.huge
  if not is_finite then
    local advice = range and "" or ": give a range to leave the rest out"
    support.fail(("the range from %s to %s must be finite and rising%s"):format(low, high, advice))
  end
  local margin = low == high and 0.5 or 0
  return low - margin, high + margin
end

---@param array clarray.Array
---@param options table
---@return clarray.Array
local function bin_edges(array, options)
  if type(options.bins) == "table" or ca.is_array(options.bins) then
    local edges = support.array(options.bins)
    check_vector(edges, "the edges of the bins")
    if edges.size < 2 or edges.dtype:find "^complex" or not edges[{ { 1, -2 } }]:le(edges[{ { 2, -1 } }]):all() then
      support.fail "the edges of the bins must be two or more real numbers in rising order"
    end
    return (edges:copy())
  end
  local count = support.integer(options.bins or 10, "bins")
  if count < 1 then
    support.fail(("bins must be at least 1, and is %d"):format(count))
  end
  local low, high = outer_edges(array, options.range)
  local dtype = (array * 1.0).dtype
  return (ca.linspace(low, high, count + 1, { dtype = dtype }))
end

---@class clarray.HistogramOptions
---@field bins (integer|clarray.ArrayLike)? how many equal bins (10), or their edges
---@field range number[]? the outer edges of equal bins; by default the least and greatest element
---@field weights clarray.ArrayLike?
---@field density boolean? scales the result so that its integral is 1

---The counts and the edges of bins. Each includes its lower edge, and the last its upper one too.
---Example: `ca.histogram({ 0, 0.5, 2 }, { bins = 2 })` gives `{ 2, 1 }, { 0, 1, 2 }`
---@param array clarray.ArrayLike
---@param options? clarray.HistogramOptions
---@return clarray.Array counts
---@return clarray.Array edges
function ca.histogram(array, options)
  options = support.options("bins, range, weights, density", options)
  local _ <close> = on_device_of(array, options.weights or options.bins)
  array = support.array(array)
  if array.dtype:find "^complex" then
    support.fail(("not defined for %s: it needs real numbers"):format(array.dtype))
  end
  local density = support.boolean(options, "density", false)
  local weights = options.weights and support.array(options.weights)
  local edges = bin_edges(array, options)
  local counts = support.tally(support.find_bins(array, edges), edges.size - 1, weights)
  if density then
    return counts / (edges * 1.0):diff() / counts:sum { keepdims = true }, edges
  end
  return weights and is_floating(weights) and counts:astype(weights.dtype) or counts, edges
end

-- Marks the first key of each run of equal ones, and the place after the last. NaN equals NaN.
---@param keys clarray.Array
---@return clarray.Array
local function run_heads(keys)
  local _ <close> = on_device_of(keys)
  local head = ca.full(1, true)
  if keys.size == 0 then
    return head
  end
  local earlier, later = keys[{ { 1, keys.size - 1 } }], keys[{ { 2, keys.size } }]
  return (ca.concatenate { head, later:ne(earlier) & ~(later:isnan() & earlier:isnan()), head })
end

---@param vector clarray.Array
---@return clarray.Array
local function without_last(vector)
  return vector[{ { 1, vector.size - 1 } }]
end

---Combines the values of each run of equal neighbouring keys.
---Example: `ca.reduce_by_key({ 7, 7, 9 }, { 1, 2, 5 })` gives `{ 7, 9 }, { 3, 5 }`
---@param keys clarray.ArrayLike
---@param values clarray.ArrayLike one element or row for each key
---@param options? { op: "sum"|"prod"|"min"|"max"|nil }
---@return clarray.Array keys
---@return clarray.Array totals
function ca.reduce_by_key(keys, values, options)
  options = support.options("op", options)
  local _ <close> = on_device_of(keys, values)
  keys, values = support.array(keys), support.array(values)
  check_vector(keys, "the keys")
  if values.shape[1] ~= keys.size then
    support.fail(("values of shape %s must have one row for each of the %d keys"):format(shape_of(values), keys.size))
  end
  local heads = run_heads(keys)
  local totals = support.fold_runs(values, ca.where(heads), options)
  return keys[without_last(heads)], totals
end

---The distinct elements in rising order; then their counts, inverse and first index, if asked for.
---Example: `ca.unique({ 5, 3, 5 }, { counts = true })` gives `{ 3, 5 }, { 1, 2 }`
---@param array clarray.ArrayLike
---@param options? { counts: boolean?, inverse: boolean?, index: boolean? }
---@return clarray.Array values
---@return clarray.Array ... how often each occurs; which one each element is; where each first occurs
function ca.unique(array, options)
  array, options = support.array(array), support.options("counts, inverse, index", options)
  local counts, inverse = support.boolean(options, "counts", false), support.boolean(options, "inverse", false)
  local index, flat = support.boolean(options, "index", false), array:flatten()
  local order = (inverse or index) and flat:argsort() --[[@as any]]
  local sorted = order and flat[order]:eval() or flat:sort()
  local heads = run_heads(sorted)
  local firsts = without_last(heads)
  local results = { sorted[firsts] }
  if counts then
    results[#results + 1] = ca.where(heads):diff()
  end
  if inverse then
    -- Scattered stores are twice as fast in half the memory.
    local ranks = firsts:cumsum { dtype = flat.size < 1 << 31 and "int32" or "int64" }
    local numbers = support.unfilled(ranks, order.shape)
    numbers[order] = ranks
    results[#results + 1] = numbers:astype("int64"):reshape(array.shape)
  end
  if index then
    results[#results + 1] = order[firsts]
  end
  return table.unpack(results)
end
