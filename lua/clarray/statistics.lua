-- Reductions that are formulas of the basic ones.
---@class clarray
local ca, support = ...
---@cast support clarray.Support

---@class clarray.SpreadOptions: clarray.ReduceOptions
---@field ddof number? subtracted from the count that divides

---@param array clarray.Array
---@return clarray.Array
local function squared_size(array)
  if array.dtype:find "^complex" then
    return array:real() ^ 2 + array:imag() ^ 2
  end
  return array ^ 2
end

-- Reduces with the axes kept, so that what follows stays on the device, and then drops them.
---@param array clarray.Array
---@param options clarray.ReduceOptions
---@param reduce fun(kept: clarray.ReduceOptions): clarray.Array
---@return any
local function reduced(array, options, reduce)
  local axes = options.axis and support.axes(options.axis, array)
  local keepdims = support.boolean(options, "keepdims", false)
  local result = reduce { axis = axes, keepdims = true }
  if keepdims then
    return result
  elseif axes then
    return (result:squeeze { axis = axes })
  end
  return (result:item())
end

-- The mean of squares less the squared mean loses digits on offset data, so this gives nothing where
-- that would show. Doubles have seven digits to spare for `float32`.
---@param array clarray.Array
---@param ddof number
---@return number?
local function variance_in_one_pass(array, ddof)
  local values = array * 1.0
  local widens = values.dtype == "float32" and array.device.fp64
  if widens then
    values = values:astype "float64"
  end
  local sums = ca.complex(values, values ^ 2):sum()
  local offset = sums.re ^ 2 / array.size
  local spread = sums.im - offset
  if offset < spread * (widens and 1e7 or 3.5) and spread < math.huge then
    return spread / math.max(array.size - ddof, 0)
  end
end

---@param array clarray.ArrayLike
---@param options? clarray.SpreadOptions
---@param takes_root boolean
---@return any
local function variance(array, options, takes_root)
  array, options = support.array(array), support.options("axis, keepdims, ddof", options)
  local ddof = support.number(options.ddof or 0, "ddof")
  local gives_value = options.axis == nil and not support.boolean(options, "keepdims", false)
  local quick = gives_value and not array.dtype:find "^complex" and variance_in_one_pass(array, ddof)
  if quick then
    quick = takes_root and math.sqrt(quick) or quick
    local is_single = array.dtype == "float32" or not array.device.fp64
    return is_single and string.unpack("f", string.pack("f", quick)) or quick
  end
  return (reduced(array, options, function(kept)
    local mean = array:mean(kept)
    local count = array.size // math.max(mean.size, 1)
    local result = squared_size(array - mean):sum(kept) / math.max(count - ddof, 0)
    return takes_root and result:sqrt() or result
  end))
end

-- Topic: reductions

---The variance. `ddof = 1` gives that of a sample.
---Example: `ca.var { 1, 5 }` gives `4`
---@param array clarray.ArrayLike
---@param options? clarray.SpreadOptions
---@return any
function ca.var(array, options)
  return (variance(array, options, false))
end

---The standard deviation. `ddof = 1` gives that of a sample.
---Example: `ca.std { 1, 5 }` gives `2`
---@param array clarray.ArrayLike
---@param options? clarray.SpreadOptions
---@return any
function ca.std(array, options)
  return (variance(array, options, true))
end

---@param array clarray.Array
---@param ord number
---@param kept clarray.ReduceOptions
---@return clarray.Array
local function norm(array, ord, kept)
  if ord == 2 then
    return squared_size(array):sum(kept):sqrt()
  end
  local sizes = (array * 1.0):abs()
  if ord == 0 then
    return sizes:count_nonzero(kept):astype(sizes.dtype)
  elseif ord == 1 or (ord == math.huge and array.size == 0) then
    return (sizes:sum(kept))
  elseif math.abs(ord) == math.huge then
    return ord > 0 and sizes:max(kept) or sizes:min(kept)
  end
  return (sizes ^ ord):sum(kept) ^ (1 / ord)
end

---The length of all the elements as one vector, or of the vectors along an axis.
---Example: `ca.norm { 3, 4 }` gives `5`
---@param array clarray.ArrayLike
---@param options? { axis: integer|integer[]?, keepdims: boolean?, ord: number? }
---@return any
function ca.norm(array, options)
  array, options = support.array(array), support.options("axis, keepdims, ord", options)
  local ord = support.number(options.ord or 2, "ord")
  local axis_count = options.axis and #support.axes(options.axis, array) or array.ndim
  if options.ord and axis_count > 1 then
    support.fail "ord is for vectors: give one axis, or flatten the array"
  end
  return (reduced(array, options, function(kept)
    return norm(array, ord, kept)
  end))
end
