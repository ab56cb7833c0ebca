-- Rearrangements made of views, concatenation, assignment and extension.
---@class clarray
local ca, support = ...
---@cast support clarray.Support
local on_device_of = support.part "common/device"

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
  support.list(list, "the first argument")
  local some_array
  for i = 1, #list do
    some_array = some_array or (ca.is_array(list[i]) and list[i])
  end
  local _ <close> = on_device_of(some_array)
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
  local shape, before = rolled.shape, {}
  for axis = 1, #shape do
    before[axis] = 0
  end
  for i, axis in ipairs(axes) do
    before[axis] = (shifts[i] or shifts[1]) % math.max(shape[axis], 1)
  end
  return (support.extend(rolled, shape, before, "wrap"):reshape(array.shape))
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
  local mode, value = options.mode or "constant", options.value or 0
  local shape, before, middle = array.shape, {}, {}
  for axis, width in ipairs(check_widths(widths, array.ndim)) do
    if shape[axis] == 0 and width[1] + width[2] > 0 and mode ~= "constant" then
      support.fail(("axis %d is empty, so mode '%s' has nothing to copy"):format(axis, mode))
    end
    before[axis], middle[axis] = width[1], { width[1] + 1, width[1] + shape[axis] }
    shape[axis] = width[1] + shape[axis] + width[2]
  end
  ca.full(0, value, { dtype = array.dtype }) -- refuses what is not one element of that dtype
  if table.concat(shape, " ") == table.concat(array.shape, " ") then
    return array:copy()
  elseif mode ~= "constant" then
    return (support.extend(array, shape, before, mode))
  end
  local padded = support.unfilled(array, shape)
  padded[{}] = value
  padded[middle] = array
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
