local run = require "spec.faults.inject"

-- Each job returns a string. `a` outlives the failure, and must keep its values.
local JOBS = {
  ["fused arithmetic and writes"] = [[
    local b = a * 2
    local c = b:reshape { 8, -1 }:transpose():copy()
    b[{ { 2, -1 } }] = b[{ { 1, -2 } }]
    return tostring(c:sum { axis = 1 }) .. b:argmax() .. tostring(ca.concatenate { { 1 }, { 2.5 } })
  ]],
  ["transforms"] = [[return tostring(ca.irfft(ca.rfft(a:reshape { 8, -1 }) * 2)) .. tostring(a[{ { 1, 11 } }]:fft())]],
  ["sorting"] = [[return tostring(a:argsort()) .. tostring(a:topk(3)) .. a:median()]],
  ["selecting"] = [[
    local b = a:copy()
    b[ca.where(a:gt(50))] = a[a:gt(50)]:cumsum()
    return tostring(b)
  ]],
  ["random draws"] = [[
    local rng = ca.random.generator(5)
    return rng:normal(1000):max() .. tostring(rng:poisson(4, { lam = 3 }))
  ]],
}

local SETUP = [[
  local a
  local function job()
    a = a or (ca.range(1, 80000) * 7919 %% 101):astype("float32"):eval()
    %s
  end
]]

-- Fails each call in turn, once and then for good, until the job gets through without a fault.
local EACH_IN_TURN = [[
  local expected, count = job(), 0
  for _, lasting in ipairs { false, true } do
    for n = 1, math.maxinteger do
      arm(%q, n, lasting)
      local ok, result = pcall(job)
      if not arm() then break end
      count = count + 1
      assert(result == expected or not ok and result:find "memory" or not ok and result:find "device failed", result)
      assert(job() == expected, "wrong after a failure")
    end
  end
  return "faults: " .. count
]]

local FIRST_USE = [[
  arm(%q, %d, true)
  local ok, result = pcall(job)
  local fired = arm()
  assert(ok and result == job() or not ok and type(result) == "string", result)
  return fired and job() or "no fault"
]]

describe("a failure", function()
  for name, job in pairs(JOBS) do
    for _, kind in ipairs { "device call", "allocation", "Lua allocation" } do
      it(("of each %s in %s is an error that loses and leaks nothing"):format(kind, name), function()
        local result, leaked = run(SETUP:format(job) .. EACH_IN_TURN:format(kind))
        assert.matches("^faults: [1-9]", result)
        assert.equal(0, leaked)
      end)
    end
  end

  for _, kind in ipairs { "device call", "allocation" } do
    it(("of any %s while the device opens and a program loads is survived"):format(kind), function()
      local setup, n = SETUP:format "return tostring(a[3])", 1
      while true do
        local result, leaked = run(setup .. FIRST_USE:format(kind, n))
        assert.equal(0, leaked)
        if result == "no fault" then
          break
        end
        assert.equal(tostring(3 * 7919 % 101 + 0.0), result)
        n = n + 1 + n // 12 -- opening a device is slow, so the later calls are sampled
      end
      assert.is_true(n > 5)
    end)
  end
end)
