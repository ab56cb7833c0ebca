-- Arrays that are formulas of a range.
---@class clarray
local ca, support = ...
---@cast support clarray.Support

---@param count any
---@param what string
---@return integer
local function check_count(count, what)
  count = support.integer(count, what)
  if count < 0 then
    support.fail(("%s must not be negative, and is %d"):format(what, count))
  end
  return count
end

-- Topic: creating

---Evenly spaced numbers from `first` to `last`.
---Example: `ca.linspace(0, 1, 3)` gives `{ 0, 0.5, 1 }`
---@param first number
---@param last number
---@param n integer
---@param options? { dtype: clarray.DType?, endpoint: boolean? }
---@return clarray.Array
function ca.linspace(first, last, n, options)
  options = support.options("dtype, endpoint", options)
  first, last = support.number(first, "first") + 0.0, support.number(last, "last") + 0.0
  n = check_count(n, "n")
  local steps = support.boolean(options, "endpoint", true) and n - 1 or n
  local positions = ca.range(0, n - 1)
  local values = positions * ((last - first) / math.max(steps, 1)) + first
  values = ca.where(positions:eq(math.max(steps, 1)), last, values) -- exactly, not after rounding
  if options.dtype and tostring(options.dtype):find "int" then
    values = values:floor()
  end
  return values:astype(options.dtype or values.dtype)
end

---A matrix with ones on its diagonal.
---Example: `ca.eye(2)` gives `{ { 1, 0 }, { 0, 1 } }`
---@param n integer
---@param options? { dtype: clarray.DType?, columns: integer? }
---@return clarray.Array
function ca.eye(n, options)
  options = support.options("dtype, columns", options)
  n = check_count(n, "n")
  local columns = check_count(options.columns or n, "columns")
  local matrix, ones = ca.zeros({ n, columns }, { dtype = options.dtype }), math.min(n, columns)
  if ones > 0 then
    local flat <close> = matrix:reshape(-1)
    flat[{ { 1, (ones - 1) * (columns + 1) + 1, columns + 1 } }] = true
  end
  return matrix
end
