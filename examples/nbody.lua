-- Usage: lua5.4 examples/nbody.lua
-- Lets a cloud of stars fall together, with each star's pull summed by a Lua loop on the device.
local ca = require "clarray"

local count, dt, softening = 2048, 0.01, 0.01
local rng, float32 = ca.random.generator(1687), { dtype = "float32" }
local position, velocity = rng:normal({ count, 3 }, float32), ca.zeros({ count, 3 }, float32)
local mass = ca.full(count, 1 / count, float32)
local pull, potential = ca.zeros({ count, 3 }, float32), ca.zeros(count, float32)

---@param i integer
local function attract(i)
  local x, y, z = position[i][1], position[i][2], position[i][3]
  local ax, ay, az, depth = 0.0, 0.0, 0.0, 0.0
  for j = 1, #position do
    local other = position[j]
    local dx, dy, dz = other[1] - x, other[2] - y, other[3] - z
    local nearness = 1 / math.sqrt(dx * dx + dy * dy + dz * dz + softening)
    local strength = mass[j] * nearness * nearness * nearness
    ax, ay, az = ax + strength * dx, ay + strength * dy, az + strength * dz
    depth = depth + mass[j] * nearness
  end
  pull[i][1], pull[i][2], pull[i][3] = ax, ay, az
  potential[i] = mass[i] / math.sqrt(softening) - depth -- a star does not attract itself
end

-- The leapfrog method, which keeps the total energy.
local function step()
  velocity = velocity + dt / 2 * pull
  position = position + dt * velocity
  ca.parallel(count, attract)
  velocity = velocity + dt / 2 * pull
end

ca.parallel(count, attract)
print "time   kinetic  potential      total"
for steps = 0, 100 do
  if steps % 20 == 0 then
    local kinetic = (mass * (velocity ^ 2):sum { axis = 2 }):sum() / 2
    local binding = (mass * potential):sum() / 2
    print(("%4.1f  %8.5f  %9.5f  %9.5f"):format(steps * dt, kinetic, binding, kinetic + binding))
  end
  step()
end
