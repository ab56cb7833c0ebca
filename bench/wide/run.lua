-- Usage: lua5.4 bench/wide/run.lua [--sizes=3,5,7] [--alone] [--within=SECONDS] [PATTERN]...
-- Times every function at several sizes, beside the peers. bench/README.md has the rest.
local folder = (arg[0]:match "^(.*)/" or ".") .. "/.."
package.path = folder .. "/?.lua;" .. package.path

local ca = require "clarray"
local system = require "system"
local inputs = require "wide.inputs"
local measure = require "harness.measure"
local peers = require "harness.peers"
local report = require "harness.report"

local started = system.monotime()
local known = { alone = true, sizes = true, within = true, share = true }
local options, is_wanted = require "harness.arguments"(arg, known)
local kind = ca.device().type == "gpu" and "gpu" or "cpu"

local function effort_at(power)
  local seconds = options.share and 0 or kind == "gpu" and 0.002 or power == 7 and 0.1 or 0.01
  local runs = options.share and 1 or 3
  return {
    warm_ups = runs - 1, least_runs = runs, most_runs = 51, seconds = seconds, tidies = true, fastest = power > 3,
  }
end

-- The moment at which a fraction of the time allowed is spent.
local function deadline(fraction)
  return options.within and started + fraction * options.within
end

local function note(text)
  io.stderr:write(("%5.1f s: %s\n"):format(system.monotime() - started, text))
end

local function quoted(word)
  return "'" .. word:gsub("'", "'\\''") .. "'"
end

local scope = setmetatable({ rng = ca.random.default_generator(), select = select }, { __index = ca })

function scope.put(array, key, value)
  array[key] = value
  return array
end

local function compile(job)
  local names = inputs.named_in(job[1])
  local source = ("return function(%s) return %s end"):format(table.concat(names, ", "), job[1])
  job.name, job.names, job.run, job.rows = job[1], names, assert(load(source, "=job", "t", scope))(), {}
  job.code = { numpy = job[2] }
  for _, peer in ipairs { "cupy", "torch" } do
    job.code[peer] = job[peer] == nil and job[2] or job[peer]
  end
  job.code.inputs = inputs.named_in(("%s %s %s"):format(job[2], job.cupy, job.torch))
  return job
end

local jobs, powers = {}, {}
for _, job in ipairs(require "wide.jobs") do
  jobs[#jobs + 1] = is_wanted(job.area .. "/" .. job[1]) and compile(job) or nil
end
for power in (options.sizes or "3,5,7"):gmatch "[^,]+" do
  powers[#powers + 1] = assert(power:find "^[357]$" and tonumber(power), "the sizes are 3, 5 and 7")
end

-- Visits every `count`th job at each size, the largest first, since that matters most if time runs out.
local function visit(first, count, visitor)
  for i = #powers, 1, -1 do
    for position = first, #jobs, count do
      visitor(jobs[position], powers[i], math.tointeger(10 ^ powers[i]))
    end
  end
end

local bare = ca.kernel { name = "bare", source = "kernel void bare(global int *x) { x[0] = 1; }" }

local function launch_and_read_back(x)
  bare:run({ global = 1, group = 1 }, x)
  return x:item()
end

local function time_ours(first, count, stop)
  local rows = {}
  visit(first, count, function(job, power, n)
    if stop and system.monotime() > stop then
      return
    end
    local ran, row = pcall(function()
      job.effort = effort_at(power)
      local row = measure(job, inputs.list(job.names, n))
      if power == 3 then -- beside each job, since it varies with what else the machine does
        local target = ca.zeros(1, { dtype = "int32" })
        row.bare = measure({ run = launch_and_read_back, effort = job.effort }, { target }).milliseconds
      end
      job.tolerance = job.tolerance or (row.sample.dtype:find "^[fc]" and 1e-5 or 0)
      row.job, row.inputs = job, not options.share and inputs.list(job.code.inputs, n, true)
      return row
    end)
    job.rows[power] = ran and row or { failure = tostring(row):gsub("%s+", " "):sub(1, 200) }
    rows[#rows + 1] = ran and row or nil
  end)
  return rows
end

if options.share then
  local first, count = options.share:match "(%d+)/(%d+)"
  time_ours(tonumber(first), tonumber(count))
  os.exit(true)
end

-- Compiling takes far longer than the timings, so processes on every core fill the caches first.
local function warm_caches(cores)
  local processes, words, limit = {}, {}, deadline(0.4)
  for i = -1, #arg do
    words[#words + 1] = quoted(arg[i])
  end
  local ours = (kind == "cpu" or options.alone) and cores or cores // 2
  for share = 1, ours do
    local timeout = limit and ("timeout -s KILL %.1f "):format(math.max(limit - system.monotime(), 0.1)) or ""
    processes[share] = io.popen(("%s%s --share=%d/%d"):format(timeout, table.concat(words, " "), share, ours))
  end
  for share = 1, cores - ours do
    local rows = {}
    local is_torch = share == cores - ours -- it compiles little, but is slow to read from a cold disk
    for position = is_torch and 1 or share, #jobs, is_torch and 1 or cores - ours - 1 do
      local made, list = pcall(inputs.list, jobs[position].code.inputs, 100000, true) -- most kernels serve any size
      rows[#rows + 1] = made and { job = jobs[position], inputs = list } or nil
    end
    local limits = { peer = is_torch and "torch" or "cupy", deadline = limit }
    processes[#processes + 1] = peers.start(folder, kind, rows, limits)
  end
  for _, process in ipairs(processes) do
    process:read "a"
    process:close()
  end
end

local function report_start()
  local cache, lines = assert(io.popen "mktemp -d"):read(), { { "a new process (ms)", "cold cache", "warm cache" } }
  local variables = ("CLARRAY_CACHE_DIR=$ POCL_CACHE_DIR=$/pocl CUDA_CACHE_PATH=$/cuda "):gsub("%$", quoted(cache))
  for column = 2, 3 do
    local process <close> = assert(io.popen(variables .. quoted(arg[-1]) .. " " .. quoted(folder .. "/wide/start.lua")))
    local line = 1
    for step, time in process:read("a"):gmatch "([^\n]*)\t([^\n]*)" do
      line = line + 1
      lines[line] = lines[line] or { step }
      lines[line][column] = report.milliseconds(tonumber(time))
    end
  end
  os.execute("rm -r " .. quoted(cache))
  report.table(lines)
  print()
end

report.device()
if is_wanted "start" then
  report_start()
end
local cores = assert(io.popen "nproc"):read "n"
if cores >= 4 then
  note "warming the caches"
  warm_caches(math.min(cores, 16))
end
note "timing clarray"
local rows = time_ours(1, 1, deadline(0.65))
for _, peer in ipairs(options.alone and {} or kind == "gpu" and { "torch", "cupy" } or { "numpy" }) do
  note("timing " .. peer)
  peers.ask(folder, kind, rows, { peer = peer, deadline = deadline(peer == "torch" and 0.82 or 0.98) })
end
peers.remove_files()
note "done"
os.exit(require "wide.report"(jobs, powers), true)
