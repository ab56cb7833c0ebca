-- Runs the test hosts, which print nothing unless they fail.
local assert = require "luassert"

local programs = {}

function programs.output(command)
  local process = assert(io.popen(command .. " 2>&1"))
  return process:read "a", process:close() == true
end

function programs.passes(command)
  local output, ok = programs.output(command)
  assert(ok and output == "", command .. " failed:\n" .. output)
end

-- Lua code for the program `edges`. Each job must give for a loan what it gives for a copy.
-- It sees the floats as `a`, and the booleans as `m`.
function programs.at_the_edge(settings, jobs)
  return ([[build/spec/embed/edges '
    ca.tune { %s }
    for j, job in ipairs { function(a, m) return %s end } do
      assert(ca.equal(job(x, mask), job(own, own:gt(50):eval())), j)
    end
    x[{ {} }] = x:flip()
    assert(ca.equal(x, own:flip()))']]):format(settings, table.concat(jobs, " end, function(a, m) return "))
end

return programs
