-- Times one job, and keeps a sample of its result for the peers to check.
local ca = require "clarray"
local system = require "system"

local WARM_UPS, LEAST_RUNS, MOST_RUNS, SECONDS, SAMPLE_SIZE = 3, 9, 301, 0.2, 4000

local function run_once(job, inputs)
  local result, more = job.run(table.unpack(inputs))
  if ca.is_array(result) then
    result:eval()
  end
  if ca.is_array(more) then
    more:eval()
  end
  ca.sync()
  return result
end

local function median_milliseconds(job, inputs)
  local times, started = {}, system.monotime()
  while #times < LEAST_RUNS or (#times < MOST_RUNS and system.monotime() - started < SECONDS) do
    local before = system.monotime()
    run_once(job, inputs)
    times[#times + 1] = system.monotime() - before
  end
  table.sort(times)
  return 1000 * times[(#times + 1) // 2]
end

return function(job, inputs)
  for _ = 1, WARM_UPS do
    run_once(job, inputs)
  end
  local row = { milliseconds = median_milliseconds(job, inputs), peers = {} }
  for name, run in pairs(job.baselines or {}) do
    row.peers[name] = median_milliseconds({ run = run }, inputs)
  end
  collectgarbage()
  local before = ca.stats { reset_peak = true }
  local result = run_once(job, inputs)
  local after = ca.stats()
  row.launches, row.bytes = after.launches - before.launches, after.bytes_peak - before.bytes_in_use
  if job.check then
    row.right = job.check(result, table.unpack(inputs))
  else
    local flat = ca.reshape(result, -1)
    row.size, row.step = flat.size, flat.size // SAMPLE_SIZE | 1
    row.sample = flat[{ { 1, -1, row.step } }]:copy():eval()
  end
  return row
end
