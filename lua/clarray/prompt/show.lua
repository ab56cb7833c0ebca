-- How the tables that the library returns, such as shapes and counters, show at the prompt.
---@type clarray, clarray.Support
local ca, support = ...

---@param value any
---@return string
local function brief(value)
  if ca.is_array(value) and not support.is_freed(value) then
    return ("%s array %s"):format(value.dtype, value.shape)
  end
  return type(value) == "string" and ("%q"):format(value) or tostring(value)
end

---@param values table
---@return string
return function(values)
  local listed, named = {}, {}
  for i, value in ipairs(values) do
    listed[i] = brief(value)
  end
  for key, value in pairs(values) do
    named[#named + 1] = not listed[key] and ("%s = %s"):format(key, brief(value)) or nil
  end
  table.sort(named)
  return "{" .. table.concat(table.move(named, 1, #named, #listed + 1, listed), ", ") .. "}"
end
