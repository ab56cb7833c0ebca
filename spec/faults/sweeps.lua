-- Fails the calls of one kind in turn. A sweep raises unless each failure is an error that loses and leaks nothing,
-- and returns how many there were. After the nth call it skips n // thinning of them.
local run = require "spec.faults.inject"

local SETUP = [[
  local a
  local function job()
    a = a or (ca.range(1, 80000) * 7919 %% 101):astype("float32"):eval()
    %s
  end
  local function check(ok, result, expected)
    local names_cause = not ok and (result:find "memory" or result:find "device failed" or result:find "no room")
    assert(ok and result == expected or names_cause, result)
  end
  local kind, thinning, is_cold
  kind, thinning, is_cold, STEM = %q, %d, %s, %q
]]

-- Each call fails once, and then for good, until the job gets through without a fault.
local EACH_IN_TURN = [[
  local expected, count = job(), 0
  for _, lasting in ipairs { false, true } do
    local n = 1
    while true do
      if is_cold then forget() end
      arm(kind, n, lasting)
      local ok, result = pcall(job)
      if not arm() then break end
      check(ok, result, expected)
      assert(job() == expected, "wrong after a failure")
      count, n = count + 1, n + 1 + n // thinning
    end
  end
  return count
]]

local WHILE_OPENING = [[
  arm(kind, %d, %s)
  local ok, result = pcall(job)
  if not arm() then return 0 end
  check(ok, result, %q)
  assert(job() == %q, "wrong after a failure")
  return 1
]]

local function count_faults(source)
  local result, leaked = run(source)
  assert(leaked == 0, leaked .. " resources leaked")
  return math.tointeger(result) or error(result, 0)
end

local sweeps = { kinds = { "device call", "allocation", "Lua allocation" } }

-- A cold job loads its programs, and makes its tables and translations, each time.
function sweeps.job(job, kind, thinning, is_cold)
  local process <close> = assert(io.popen "mktemp -d")
  local folder = process:read "l"
  local _ <close> = setmetatable({}, { __close = function() os.execute("rm -r " .. folder) end })
  return count_faults(SETUP:format(job, kind, thinning, is_cold, folder .. "/a") .. EACH_IN_TURN)
end

-- In a new state each time.
function sweeps.opening(kind, thinning)
  local job = [[return ("%s %s %s"):format(a[3], ca.zeros(1).dtype, ca.tune().local_bytes)]]
  local setup, count = SETUP:format(job, kind, thinning, true, ""), 0
  local expected = run(setup .. "return job()")
  for _, lasting in ipairs { false, true } do
    local n = 1
    while count_faults(setup .. WHILE_OPENING:format(n, lasting, expected, expected)) > 0 do
      count, n = count + 1, n + 1 + n // thinning
    end
  end
  return count
end

return sweeps
