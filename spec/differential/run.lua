-- Runs the programs that programs.py prints to standard input, fused and unfused in turn.
local ca = require "clarray"
local difference = require "spec.support.difference"

local function check(array, dtype, shape, values, tolerance)
  local found = array.dtype ~= dtype and (": expected %s, got %s"):format(dtype, array.dtype)
    or difference(shape, array.shape, 0) and ": the shape is {" .. table.concat(array.shape, ", ") .. "}"
    or difference(values, array:totable(), tolerance)
  if found then
    error("value" .. found, 2)
  end
end

local passed, failed, lines = 0, 0, {}
for line in io.lines() do
  lines[#lines + 1] = line
  if line == "-- end" then
    ca.tune { fuse = (passed + failed) % 8 ~= 7 }
    local program = assert(load(table.concat(lines, "\n"), "=" .. lines[1]:sub(4), "t", { ca = ca, check = check }))
    local ok, message = pcall(program)
    passed, failed = passed + (ok and 1 or 0), failed + (ok and 0 or 1)
    if not ok then
      print(message .. "\n  " .. (lines[tonumber(message:match ":(%d+):")] or ""):sub(1, 160))
      io.stdout:flush()
    end
    lines = {}
  end
end
print(("%d passed, %d failed"):format(passed, failed))
os.exit(failed == 0 and passed > 0, true)
