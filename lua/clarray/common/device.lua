-- Tables, ranges and windows become arrays on the current device, in its default precision. So a
-- function that mixes them with its arguments first makes the arguments' device the current one:
--
--   local _ <close> = on_device_of(a, b)
---@type clarray
local ca = ...

local Visit = {}

---@param visit { previous: clarray.Device }
function Visit.__close(visit)
  ca.set_device(visit.previous)
end

---@param first any
---@param second any Counts only if the first is not an array.
---@return table? # restores the previous device when it is closed
return function(first, second)
  local array = ca.is_array(first) and first or second
  if not ca.is_array(array) or array.device == ca.device() then
    return nil
  end
  local visit = setmetatable({ previous = ca.device() }, Visit)
  ca.set_device(array.device)
  return visit
end
