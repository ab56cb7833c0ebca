-- Prints a line "step<tab>milliseconds" for each step of a new process.
local system = require "system"

local ca, x
for _, step in ipairs {
  { "`require`", function() ca = require "clarray" end },
  { "first array", function() x = ca.array({ 3, 1, 2, 4 }, { dtype = "float32" }) end },
  { "first `x * 2 + 1`", function() (x * 2 + 1):totable() end },
  { "first `sum`", function() x:sum() end },
  { "first `sort`", function() x:sort():totable() end },
  { "first `fft`", function() x:fft():totable() end },
} do
  local before = system.monotime()
  step[2]()
  print(step[1], 1000 * (system.monotime() - before))
end
