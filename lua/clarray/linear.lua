-- Products beside `matmul`.
---@class clarray
local ca, support = ...
---@cast support clarray.Support
local on_device_of = support.part "common/device"

-- Topic: products

---Sums products over the last axis of `a` and the second to last of `b`, or its only one.
---Example: `ca.dot({ 1, 2 }, { 3, 4 })` gives `11`
---@param a clarray.ArrayLike
---@param b clarray.ArrayLike
---@return any # a Lua value for two vectors
function ca.dot(a, b)
  local _ <close> = on_device_of(a, b)
  a, b = support.array(a), support.array(b)
  if a.ndim == 0 or b.ndim == 0 then
    return a * b
  end
  local left, right = a.shape, b.shape
  local length = left[#left]
  if right[math.max(#right - 1, 1)] ~= length then
    local text = "shapes {%s} and {%s} do not match along the axis that is summed"
    support.fail(text:format(table.concat(left, ", "), table.concat(right, ", ")))
  end
  if b.ndim <= 2 then
    return ca.matmul(a, b)
  end
  -- Every matrix of `b` meets every row of `a`, so they go side by side in one matrix.
  local order, shape, rows, columns = { b.ndim - 1 }, { table.unpack(left, 1, #left - 1) }, 1, 1
  for _, count in ipairs(shape) do
    rows = rows * count
  end
  for axis, count in ipairs(right) do
    if axis ~= b.ndim - 1 then
      order[#order + 1], shape[#shape + 1], columns = axis, count, columns * count
    end
  end
  return ca.matmul(a:reshape { rows, length }, b:transpose(order):reshape { length, columns }):reshape(shape)
end

---Each element of `a` times each element of `b`, as a matrix.
---Example: `ca.outer({ 1, 2 }, { 3, 4 })` gives `{ { 3, 4 }, { 6, 8 } }`
---@param a clarray.ArrayLike
---@param b clarray.ArrayLike
---@return clarray.Array
function ca.outer(a, b)
  local _ <close> = on_device_of(a, b)
  a, b = support.array(a), support.array(b)
  return a:reshape { a.size, 1 } * b:reshape(b.size)
end
