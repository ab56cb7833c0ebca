-- Rearrangements made of views, concatenation and assignment.
---@class clarray
local ca, support = ...
---@cast support clarray.Support

-- The view of positions `first` to `last` along one axis.
---@param array clarray.Array
---@param axis integer
---@param first integer
---@param last integer
---@return clarray.Array
local function slab(array, axis, first, last)
  local entries = {}
  for before = 1, axis - 1 do
    entries[before] = {}
  end
  entries[axis] = { first, last }
  return array[entries]
end

---@param array clarray.Array
local function shape_text(array)
  return "{" .. table.concat(array.shape, ", ") .. "}"
end

-- Cuts each move of a block in two, so that its elements shift around the ends of an axis.
---@param moves { from: clarray.Array, to: clarray.Array }[]
---@param axis integer
---@param shift integer
---@return { from: clarray.Array, to: clarray.Array }[]
local function cut_moves(moves, axis, shift)
  local halves, length = {}, moves[1].from.shape[axis]
  local wrapped = shift % length
  local kept = length - wrapped
  for i, move in ipairs(moves) do
    halves[2 * i - 1] = { from = slab(move.from, axis, 1, kept), to = slab(move.to, axis, wrapped + 1, length) }
    halves[2 * i] = { from = slab(move.from, axis, kept + 1, length), to = slab(move.to, axis, 1, wrapped) }
  end
  return halves
end

-- Topic: rearranging

---Joins arrays of one shape along a new axis.
---Example: `ca.stack { { 1, 2 }, { 3, 4 } }` gives `{ { 1, 2 }, { 3, 4 } }`
---@param list clarray.ArrayLike[]
---@param options? { axis: integer? }
---@return clarray.Array
function ca.stack(list, options)
  local axis = support.options("axis", options).axis or 1
  if type(list) ~= "table" or #list == 0 then
    support.fail "expected a list of one or more arrays"
  end
  local first, layers = support.array(list[1]), {}
  for i = 1, #list do
    local array = support.array(list[i])
    if shape_text(array) ~= shape_text(first) then
      support.fail(("shapes %s and %s must be equal"):format(shape_text(first), shape_text(array)))
    end
    layers[i] = array:expand_dims(axis)
  end
  return (ca.concatenate(layers, { axis = axis }))
end

---Shifts elements around the ends: of the flattened array, unless an axis is given.
---Example: `ca.roll({ 1, 2, 3 }, 1)` gives `{ 3, 1, 2 }`
---@param array clarray.ArrayLike
---@param shift integer|integer[]
---@param options? { axis: integer|integer[]? }
---@return clarray.Array
function ca.roll(array, shift, options)
  array, options = support.array(array), support.options("axis", options)
  local shifts = support.integers(shift, "shift")
  local rolled = options.axis and array or array:reshape(-1)
  local axes = support.axes(options.axis or 1, rolled)
  if #shifts ~= 1 and #shifts ~= #axes then
    support.fail(("%d shifts do not match %d axes"):format(#shifts, #axes))
  end
  -- Two axes at a time take as many launches as one after the other, and half the passes.
  for first = 1, array.size > 0 and #axes or 0, 2 do
    local moves = { { from = rolled, to = support.unfilled(rolled, rolled.shape) } }
    rolled = moves[1].to
    for i = first, math.min(first + 1, #axes) do
      moves = cut_moves(moves, axes[i], shifts[i] or shifts[1])
    end
    for _, move in ipairs(moves) do
      move.to[{}] = move.from
    end
  end
  return #axes * array.size > 0 and rolled:reshape(array.shape) or array:copy()
end

---Repeats the whole array along each axis.
---Example: `ca.tile({ 1, 2 }, 2)` gives `{ 1, 2, 1, 2 }`
---@param array clarray.ArrayLike
---@param counts integer|integer[]
---@return clarray.Array
function ca.tile(array, counts)
  array, counts = support.array(array), support.integers(counts, "counts")
  local shape = array.shape
  while #shape < #counts do
    table.insert(shape, 1, 1)
  end
  local tiled = array
  for back = 0, #counts - 1 do
    local axis, count = #shape - back, counts[#counts - back]
    if count < 0 then
      support.fail(("counts must not be negative, and one is %d"):format(count))
    end
    -- Three axes serve for any number, so the limit on axes never gets in the way.
    local outer, inner = 1, 1
    for other, length in ipairs(shape) do
      outer, inner = other < axis and outer * length or outer, other < axis and inner or inner * length
    end
    tiled = tiled:reshape { outer, 1, inner }:broadcast_to { outer, count, inner }
    shape[axis] = shape[axis] * count
  end
  return tiled:reshape(shape):copy()
end

-- Takes `n`, `{before, after}`, or one such pair for each axis.
---@param widths any
---@param ndim integer
---@return integer[][]
local function check_widths(widths, ndim)
  local each_axis = type(widths) == "table" and type(widths[1]) == "table"
  if each_axis and #widths ~= ndim and #widths ~= 1 then
    support.fail(("%d pairs of widths do not match %d axes"):format(#widths, ndim))
  end
  local checked = {}
  for axis = 1, ndim do
    local pair = support.integers(each_axis and (widths[axis] or widths[1]) or widths, "widths")
    if #pair < 1 or #pair > 2 or math.min(table.unpack(pair)) < 0 then
      support.fail "widths are a count, {before, after} or one such pair an axis, none negative"
    end
    checked[axis] = { pair[1], pair[2] or pair[1] }
  end
  return checked
end

-- For each mode, one period of what follows the array's start when it is continued along an axis.
---@type table<string, fun(array: clarray.Array, axis: integer, length: integer): clarray.Array[]>
local periods = {
  wrap = function(array)
    return { array }
  end,
  symmetric = function(array, axis)
    return { array, array:flip(axis) }
  end,
  reflect = function(array, axis, length)
    return { array, slab(array, axis, 2, math.max(length - 1, 1)):flip(axis) }
  end,
}

-- What goes before and after the array along one axis, in a mode that copies its elements.
---@param array clarray.Array
---@param axis integer
---@param width integer[]
---@param mode string
---@return clarray.Array before, clarray.Array after
local function margins(array, axis, width, mode)
  local length = array.shape[axis]
  if mode == "edge" then
    return slab(array, axis, 1, 1), slab(array, axis, length, length)
  elseif math.max(width[1], width[2]) < length then
    local skipped = mode == "reflect" and 1 or 0
    if mode == "wrap" then
      return slab(array, axis, length - width[1] + 1, length), slab(array, axis, 1, width[2])
    end
    return slab(array, axis, 1 + skipped, width[1] + skipped):flip(axis),
      slab(array, axis, length - width[2] + 1 - skipped, length - skipped):flip(axis)
  end
  local period = ca.concatenate(periods[mode](array, axis, length), { axis = axis })
  local period_length, counts = period.shape[axis], {}
  for other = 1, array.ndim do
    counts[other] = 1
  end
  counts[axis] = math.max(width[1], length + width[2]) // period_length + 1
  local continued, total = period:tile(counts), counts[axis] * period_length
  return slab(continued, axis, total - width[1] + 1, total), slab(continued, axis, length + 1, length + width[2])
end

-- Fills the two margins along `axis` of `padded` from `inside`, which is what lies between them.
---@param padded clarray.Array
---@param inside clarray.Array
---@param axis integer
---@param width integer[]
---@param mode string
local function fill_margins(padded, inside, axis, width, mode)
  local length = inside.shape[axis]
  if length == 0 then
    support.fail(("axis %d is empty, so mode '%s' has nothing to copy"):format(axis, mode))
  end
  local before, after = margins(inside, axis, width, mode)
  slab(padded, axis, 1, width[1])[{}] = before
  slab(padded, axis, width[1] + length + 1, padded.shape[axis])[{}] = after
end

---Adds elements before and after each axis.
---Example: `ca.pad({ 1, 2 }, { 0, 2 })` gives `{ 1, 2, 0, 0 }`
---@param array clarray.ArrayLike
---@param widths integer|integer[]|integer[][]
---@param options? { mode: "constant"|"edge"|"reflect"|"symmetric"|"wrap"?, value: clarray.Scalar? }
---@return clarray.Array
function ca.pad(array, widths, options)
  options = support.options("mode, value", options)
  support.choice(options, "mode", "constant, edge, reflect, symmetric, wrap")
  array = support.array(array)
  local each_axis, shape, middle = check_widths(widths, array.ndim), array.shape, {}
  for axis, width in ipairs(each_axis) do
    middle[axis], shape[axis] = { width[1] + 1, width[1] + shape[axis] }, width[1] + shape[axis] + width[2]
  end
  local constant, value = (options.mode or "constant") == "constant", options.value or 0
  ca.full(0, value, { dtype = array.dtype }) -- refuses what is not one element of that dtype
  if table.concat(shape, " ") == table.concat(array.shape, " ") then
    return array:copy()
  end
  local padded, inside = support.unfilled(array, shape), array
  if constant then
    padded[{}] = value
  end
  padded[middle] = array
  for axis, width in ipairs(constant and {} or each_axis) do
    middle[axis] = {}
    if width[1] > 0 or width[2] > 0 then
      fill_margins(padded[middle], inside, axis, width, options.mode)
      inside = padded[middle]
    end
  end
  return padded
end

-- Topic: reductions

---Differences of neighbours along an axis, taken `n` times.
---Example: `ca.diff { 1, 4, 9 }` gives `{ 3, 5 }`
---@param array clarray.ArrayLike
---@param options? { axis: integer?, n: integer? }
---@return clarray.Array
function ca.diff(array, options)
  local values = support.array(array)
  options = support.options("axis, n", options)
  local axis, n = support.axis(options.axis or -1, values), support.integer(options.n or 1, "n")
  if n < 0 then
    support.fail(("n must not be negative, and is %d"):format(n))
  end
  for length = values.shape[axis], math.max(values.shape[axis] - n + 1, 1), -1 do
    local later, earlier = slab(values, axis, 2, length), slab(values, axis, 1, length - 1)
    values = values.dtype == "bool" and later:ne(earlier) or later - earlier
  end
  return values:copy()
end
