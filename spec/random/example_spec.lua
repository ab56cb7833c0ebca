local statistics = require "spec.random.statistics"

it("examples/option.lua agrees with Black and Scholes's formula", function()
  local process = assert(io.popen((os.getenv "LUA" or "lua5.4") .. " examples/option.lua 4000000"))
  local output, rows = process:read "a", 0
  assert(process:close(), output)
  for kind, strike, price, deviation, printed in output:gmatch "\n(%a+) +(%d+) +(%S+) +(%S+) +(%S+)" do
    local sign, below = kind == "call" and 1 or -1, (math.log(100 / strike) + 0.03) / 0.2
    local exact = sign * (100 * statistics.normal_cdf(sign * (below + 0.2))
      - math.exp(-0.05) * strike * statistics.normal_cdf(sign * below))
    assert.near(exact, tonumber(printed), 1e-4)
    assert.is_true(tonumber(deviation) < 0.01)
    statistics.near(exact, tonumber(price), tonumber(deviation), kind .. " at " .. strike)
    rows = rows + 1
  end
  assert.equal(6, rows)
end)
