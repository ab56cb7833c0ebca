-- Inputs for jobs: new random numbers in each run, shared by the jobs that ask for the same.
local ca = require "clarray"

local data, made = {}, {}

local function remembered(name, make)
  -- `copy` tells apart two inputs of one shape and dtype.
  data[name] = function(shape, dtype, copy)
    shape, dtype = type(shape) == "table" and shape or { shape }, dtype or "float32"
    local size = 1
    for _, length in ipairs(shape) do
      size = size * math.tointeger(length)
    end
    local key = table.concat({ name, size, dtype, copy or 1 }, " ")
    made[key] = made[key] or make(size, dtype):eval()
    local view = made[key]:reshape(shape)
    data.origins[view] = made[key]
    return view
  end
end

data.origins = setmetatable({}, { __mode = "k" })

remembered("normal", function(size, dtype)
  local part = ({ complex64 = "float32", complex128 = "float64" })[dtype]
  if part then
    return ca.complex(ca.randn(size, { dtype = part }), ca.randn(size, { dtype = part }))
  end
  return ca.randn(size, { dtype = dtype })
end)

remembered("uniform", function(size, dtype)
  return ca.rand(size, { dtype = dtype })
end)

return data
