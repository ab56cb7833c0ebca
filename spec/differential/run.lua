-- Usage: run.lua [DEADLINE]. Runs each program that programs.py prints to standard input, fused and then unfused,
-- until that time. It prints "begin SEED", and then "pass SEED" or "fail SEED why".
local ca = require "clarray"
local compare = require "spec.differential.compare"
local soil = require "spec.support.soil"

local deadline = tonumber(arg[1]) or math.huge
local is_cpu = ca.tune().cpu_shaped

local function settings(family, fuse)
  return { fuse = fuse, cpu_shaped = is_cpu ~= (family % 4 == 3), wide_index = family % 7 == 6 }
end

-- `fused` holds the results of the first run, which the second must repeat exactly.
local function run(source, fused)
  local count = 0
  local function repeats(bytes, dtype, tolerance)
    count = count + 1
    fused[count] = fused[count] or bytes
    local found = compare.elements(fused[count], bytes, dtype, tolerance, true)
    return found and "unlike the fused run, " .. found
  end
  local function report(found)
    return found and error(found, 3)
  end
  local globals = { ca = ca, math = math, collectgarbage = collectgarbage }
  function globals.record(array)
    report(repeats(array:tobytes(), array.dtype))
  end
  function globals.check(value, dtype, shape, tolerance, expected)
    report(compare.form(value, dtype, shape))
    local bytes = compare.bytes_of(value, dtype)
    report(compare.elements(expected, bytes, dtype, tolerance, shape and not tolerance))
    report(repeats(bytes, dtype, tolerance and tolerance.reordered and tolerance))
  end
  assert(load(source, "=line", "t", globals))()
end

local function judge(lines, family)
  local source, fused = table.concat(lines, "\n"), {}
  for _, fuse in ipairs { true, false } do
    ca.tune(settings(family, fuse))
    soil()
    local ok, message = pcall(run, source, fused)
    if not ok then
      local line = lines[tonumber(message:match "^line:(%d+):")] or ""
      local name = line:match "^check%((v%d+),"
      line = name and source:match("\n([^\n=]*" .. name .. "%f[%D][^\n=]*= [^\n]*)") or line
      return ("%s, %s, in %s"):format(fuse and "fused" or "unfused", message, line:gsub("\\x%x%x", ""):sub(1, 200))
    end
  end
  collectgarbage()
  collectgarbage()
  return ca.stats().buffers_in_use > 0 and "a buffer leaked" or nil
end

io.stdout:setvbuf "line"
local lines = {}
for line in io.lines() do
  lines[#lines + 1] = line
  if line == "-- end" then
    local seed, family = lines[1]:match "(%d+) of family (%d+)"
    io.write(("begin %s\n"):format(seed))
    local fault = judge(lines, tonumber(family))
    io.write(fault and ("fail %s %s\n"):format(seed, fault:gsub("\n", " ")) or ("pass %s\n"):format(seed))
    lines = {}
    if os.time() >= deadline then
      break
    end
  end
end
