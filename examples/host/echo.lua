-- A filter for livefilter: an echo, then soft clipping. Edit it while the sound plays.
-- luacheck: read globals ca
local rate, channels = ...
local SECONDS, LEVEL, DRIVE = 0.25, 0.5, 1.5

local past = ca.zeros({ math.ceil(SECONDS * rate), channels }, { dtype = "float32" })

---@param block clarray.Array frames × channels
---@return clarray.Array
return function(block)
  local joined = ca.concatenate { past, block }
  past = joined[{ { #block + 1, -1 } }]
  return ca.tanh(DRIVE * (block + LEVEL * joined[{ { 1, #block } }]))
end
