-- The kernels for GPUs under the race detector.
local checks = require "spec.select.checks"
local support = require "spec.support"

for _, forward_progress in ipairs { true, false } do
  it(("compacts and scans without a race, %s look-back"):format(forward_progress and "with" or "without"), function()
    math.randomseed(8)
    support.tuned({ cpu_shaped = false, group = 64, forward_progress = forward_progress }, function()
      checks.compaction(100, 0.5)
      checks.compaction(4100, 0.5)
      checks.scan("cumsum", "float32", 1, 4101, 1)
    end)
    -- Small groups reach the second block of a look-back, and a second tile in a group.
    support.tuned({ cpu_shaped = false, group = 4, compute_units = 1, forward_progress = forward_progress }, function()
      checks.compaction(2500, 0.7, "int16")
      checks.scan("cummax", "int64", 2, 1101, 1)
    end)
  end)
end

it("scans short rows and columns, scatters and counts without a race", function()
  math.randomseed(9)
  support.tuned({ cpu_shaped = false, group = 64 }, function()
    checks.scan("cumsum", "float32", 30, 37, 1)
    checks.scan("cummin", "int32", 2, 50, 5)
    checks.indexing(20, 100, 2, "float32")
    checks.indexing(1000, 100, 1, "int64")
    checks.indexing(21, 100, 1, "int8")
    checks.counting(1500, 7)
    checks.runs({ 1, 200, 3 }, 2)
  end)
end)
