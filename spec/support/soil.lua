local ca = require "clarray"

-- Leaves junk in the pool's small buffers, to expose a kernel that depends on what lies past an array's end.
return function()
  local arrays = {}
  for i = 1, 24 do
    arrays[i] = ca.frombytes(("\255"):rep(i <= 16 and 256 or 256 * (i - 15)), { dtype = "uint8" })
  end
  for _, array in ipairs(arrays) do
    array:free()
  end
end
