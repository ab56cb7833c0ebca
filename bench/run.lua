-- Usage: lua5.4 bench/run.lua [--alone] [PATTERN]...
-- Times the jobs whose "area/name" matches a pattern, beside the peers that are installed.
local folder = arg[0]:match "^(.*)/" or "."
package.path = folder .. "/?.lua;" .. package.path

local ca = require "clarray"
local lfs = require "lfs"
local data = require "harness.data"
local measure = require "harness.measure"
local peers = require "harness.peers"
local report = require "harness.report"

local options, is_wanted = require "harness.arguments"(arg, { alone = true })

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

if not options.alone then
  local for_python = {}
  for _, row in ipairs(rows) do
    if not row.job.baselines then
      for_python[#for_python + 1] = row
    end
  end
  peers.ask(folder, kind, for_python)
  peers.remove_files()
end
os.exit(report.jobs(rows), true)
