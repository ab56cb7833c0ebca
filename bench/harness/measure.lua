-- Times one job, and keeps a sample of its result for the peers to check.
local ca = require "clarray"
local system = require "system"

local SAMPLE_SIZE, MOST_LINGERING_BYTES = 4000, 8 << 20
-- A job may bring its own `effort`. The peers get the same. A time is the median, or the `fastest`.
-- A CPU needs longer, since its scheduler at times leaves two threads on one core for many runs.
local EFFORT = { warm_ups = 3, least_runs = 9, most_runs = 301, seconds = ca.device().type == "gpu" and 0.05 or 0.5 }

local function run_once(job, inputs)
  local result, more = job.run(table.unpack(inputs))
  if ca.is_array(result) then
    result:eval()
  end
  if ca.is_array(more) then
    more:eval()
  end
  ca.sync()
  return result, more
end

-- Lets go of a run's memory, as Python does. Over a few runs the pool would not settle by itself.
-- A collection slows the next launch, so it is left for what only a collection can free.
local function tidy(held, ...)
  for _, result in ipairs { ... } do
    if ca.is_array(result) then
      result:free()
    end
  end
  if ca.stats().bytes_in_use > held + MOST_LINGERING_BYTES then
    collectgarbage()
  end
end

local function milliseconds(job, inputs, effort)
  local times, held = {}, effort.tidies and ca.stats().bytes_in_use
  local function time_once()
    local before = system.monotime()
    local result, more = run_once(job, inputs)
    local seconds = system.monotime() - before
    if held then
      tidy(held, result, more)
    end
    return seconds
  end
  for _ = 1, effort.warm_ups do
    time_once()
  end
  local started = system.monotime()
  while #times < effort.least_runs or (#times < effort.most_runs and system.monotime() - started < effort.seconds) do
    times[#times + 1] = time_once()
  end
  table.sort(times)
  return 1000 * times[effort.fastest and 1 or (#times + 1) // 2]
end

return function(job, inputs)
  local effort = job.effort or EFFORT
  collectgarbage()
  local row = { milliseconds = milliseconds(job, inputs, effort), peers = {}, effort = effort }
  for name, run in pairs(job.baselines or {}) do
    row.peers[name] = milliseconds({ run = run }, inputs, effort)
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
