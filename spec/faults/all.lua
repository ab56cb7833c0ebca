-- Usage: all.lua [PATTERN]. Fails every call of the jobs whose names match, and counts the failures.
local jobs = require "spec.faults.jobs"
local sweeps = require "spec.faults.sweeps"

local total, failed = 0, 0

local function report(name, kind, ...)
  if (name .. ", " .. kind):find(arg[1] or "") then
    local ok, count = pcall(...)
    total, failed = total + (ok and count or 0), failed + (ok and 0 or 1)
    print(("%-4s %s, %s: %s"):format(ok and "ok" or "FAIL", name, kind, count))
  end
end

io.stdout:setvbuf "line"
for _, kind in ipairs(sweeps.kinds) do
  report("opening", kind, sweeps.opening, kind, math.maxinteger)
  for name, job in pairs(jobs) do
    report(name .. ", warm", kind, sweeps.job, job, kind, math.maxinteger, false)
    report(name .. ", cold", kind, sweeps.job, job, kind, math.maxinteger, true)
  end
end
print(("%d injected faults were survived, and %d sweeps failed"):format(total, failed))
os.exit(failed == 0, true)
