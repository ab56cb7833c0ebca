-- Usage: lua5.4 examples/devices.lua [ROWS]
-- Splits one job over all devices: the mean power spectrum of many noisy copies of a tone.
local ca = require "clarray"

local POINTS, TONE = 1024, 100
local rows = math.tointeger(tonumber(arg[1] or "4096"))
if not rows or rows < 1 then
  io.stderr:write "usage: devices.lua [ROWS]\n"
  os.exit(2)
end

local home, devices = ca.device(), ca.devices()
local tone = ca.cos(2 * math.pi * TONE / POINTS * ca.range(0, POINTS - 1, { dtype = "float32" }))
local signals = tone + ca.randn({ rows, POINTS }, { dtype = "float32" })

-- :eval() starts a device and returns, so they all work at once.
local sums = {}
for d, device in ipairs(devices) do
  local first, last = rows * (d - 1) // #devices + 1, rows * d // #devices
  local share = signals[{ { first, last } }]:to(device)
  sums[d] = (ca.abs(ca.rfft(share)) ^ 2):sum { axis = 1 }
  print(("%d rows on device %d, %s"):format(#share, d, device.name))
end
for _, sum in ipairs(sums) do
  sum:eval()
end

local total = 0
for _, sum in ipairs(sums) do
  total = total + sum:to(home)
end
local power = total / rows
print(("The tone has %d cycles and amplitude %.2f."):format(power:argmax() - 1, 2 * math.sqrt(power:max()) / POINTS))
