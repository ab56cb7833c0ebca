-- The kernels for GPUs, on whatever device this is. Each build is slow on a CPU, so the profiles
-- share the work between them.
local checks = require "spec.select.checks"
local support = require "spec.support"

local profiles = {
  { group = 1, forward_progress = true, wide_index = true },
  { group = 32, forward_progress = false },
  { group = 64, forward_progress = true, inline_ptx = false },
  { group = 256, forward_progress = false, local_bytes = 16384, inline_ptx = false },
}

for _, profile in ipairs(profiles) do
  profile.cpu_shaped = false
  it(("selects, scans and counts in groups of %d"):format(profile.group), function()
    math.randomseed(profile.group)
    support.tuned(profile, function()
      local tile = 32 * profile.group
      checks.around({ 2 * tile, 5 * tile }, function(size)
        checks.compaction(size, 0.5)
        checks.compaction(size, 0.01)
      end)
      checks.around({ 3 * tile + 2 }, function(length)
        checks.scan("cumsum", "float32", 1, length, 1)
      end)
      checks.scan("cumsum", "float32", 500, 7, 1)
      checks.scan("cumsum", "float32", 1, 100, 5)
      checks.indexing(9000, 500, 1, "float32")
      checks.counting(9000, 100)
    end)
  end)
end
