-- Usage: lua5.4 bench/run.lua [--alone] [PATTERN]...
-- Times the jobs whose "area/name" matches a pattern, beside the peers that are installed.
local folder = arg[0]:match "^(.*)/" or "."
package.path = folder .. "/?.lua;" .. package.path

local ca = require "clarray"
local lfs = require "lfs"
local data = require "harness.data"
local measure = require "harness.measure"
local ask_peers = require "harness.peers"
local report = require "harness.report"

local alone, patterns = false, {}
for _, argument in ipairs(arg) do
  if argument == "--alone" then
    alone = true
  else
    patterns[#patterns + 1] = argument
  end
end

local function is_wanted(name)
  for _, pattern in ipairs(patterns) do
    if name:find(pattern) then
      return true
    end
  end
  return #patterns == 0
end

local areas = {}
for file in lfs.dir(folder .. "/jobs") do
  areas[#areas + 1] = file:match "^(.*)%.lua$"
end
table.sort(areas)

local kind = ca.device().type == "gpu" and "gpu" or "cpu"
local rows = {}
for _, area in ipairs(areas) do
  for _, job in ipairs(require("jobs." .. area)) do
    if is_wanted(area .. "/" .. job.name) and (job.only or kind) == kind then
      local inputs = job.inputs and { job.inputs(data, kind == "gpu") } or {}
      local row = measure(job, inputs)
      row.area, row.job, row.inputs, row.target = area, job, inputs, job.target and job.target[kind]
      rows[#rows + 1] = row
    end
  end
end

if not alone then
  local for_python = {}
  for _, row in ipairs(rows) do
    if not row.job.baselines then
      for_python[#for_python + 1] = row
    end
  end
  ask_peers(folder, kind, for_python)
end
os.exit(report(rows), true)
