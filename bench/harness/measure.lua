-- Times one job, and keeps a sample of its result for the peers to check.
local ca = require "clarray"
local system = require "system"

local SAMPLE_SIZE = 4000
-- A job may bring its own `effort`. The peers get the same.
local EFFORT = { warm_ups = 3, least_runs = 9, most_runs = 301, seconds = 0.2 }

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

-- Over a few runs the pool would not settle, and each would pay for memory that is new to the process.
local function tidy(effort)
  if effort.collects then
    collectgarbage()
  end
end

local function median_milliseconds(job, inputs, effort)
  local times, started = {}, system.monotime()
  while #times < effort.least_runs or (#times < effort.most_runs and system.monotime() - started < effort.seconds) do
    tidy(effort)
    local before = system.monotime()
    run_once(job, inputs)
    times[#times + 1] = system.monotime() - before
  end
  table.sort(times)
  return 1000 * times[(#times + 1) // 2]
end

return function(job, inputs)
  local effort = job.effort or EFFORT
  for _ = 1, effort.warm_ups do
    tidy(effort)
    run_once(job, inputs)
  end
  local row = { milliseconds = median_milliseconds(job, inputs, effort), peers = {}, effort = effort }
  for name, run in pairs(job.baselines or {}) do
    row.peers[name] = median_milliseconds({ run = run }, inputs, effort)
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
    row.is_value = not ca.is_array(result)
    row.size, row.step = flat.size, flat.size // SAMPLE_SIZE | 1
    row.sample = flat[{ { 1, -1, row.step } }]:copy():eval()
  end
  return row
end
