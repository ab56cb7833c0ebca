-- Products that fuse into a reduction or a broadcast.
---@class clarray
local ca, support = ...
---@cast support clarray.Support

---Sums products over the last axis of `a` and the second to last of `b`, or its only one.
---@param a clarray.ArrayLike
---@param b clarray.ArrayLike
---@return any # a Lua value for two vectors
function ca.dot(a, b)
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
  for _ = 1, #right - 2 do
    table.insert(left, #left, 1)
  end
  local products = a:reshape(left):expand_dims(-1) * (b.ndim == 1 and b:expand_dims(-1) or b)
  local sums = products:sum { axis = -2 }:astype(products.dtype)
  if a.ndim == 1 and b.ndim == 1 then
    return (sums:item())
  end
  return b.ndim == 1 and sums:squeeze(-1) or sums
end

---Each element of `a` times each element of `b`, as a matrix.
---@param a clarray.ArrayLike
---@param b clarray.ArrayLike
---@return clarray.Array
function ca.outer(a, b)
  a, b = support.array(a), support.array(b)
  return a:reshape { a.size, 1 } * b:reshape(b.size)
end
