-- Usage: lua5.4 examples/option.lua [PATHS]
-- Prices European options by simulation, and compares them with Black and Scholes's formula.
local ca = require "clarray"

local spot, rate, volatility, years = 100, 0.05, 0.2, 1
local discount = math.exp(-rate * years)
local drift, spread = (rate - volatility ^ 2 / 2) * years, volatility * math.sqrt(years)

local paths = math.tointeger(tonumber(arg[1] or 2 ^ 24))
if not paths or paths < 2 then
  io.stderr:write "usage: option.lua [PATHS], where PATHS is a whole number from 2\n"
  os.exit(2)
end

-- The sign is 1 for a call and -1 for a put.
---@param sign integer
---@param strike number
---@return number
local function closed_form(sign, strike)
  local below = (math.log(spot / strike) + drift) / spread
  local chances = (1 + ca.erf(sign * ca.array { below + spread, below } / math.sqrt(2))) / 2
  return sign * (spot * chances[1] - discount * strike * chances[2])
end

-- Each mean draws, prices and adds up in one pass, so no path is ever stored.
---@param sign integer
---@param strike number
---@param stream integer
---@return number price, number standard_error
local function simulated(sign, strike, stream)
  local function payoffs()
    local shocks = ca.random.generator(1973, { stream = stream }):normal(paths, { dtype = "float32" })
    return discount * ca.maximum(sign * (spot * ca.exp(drift + spread * shocks) - strike), 0)
  end
  local price = payoffs():mean()
  return price, math.sqrt(((payoffs() - price) ^ 2):mean() / (paths - 1))
end

print(("%d paths an option on %s"):format(paths, ca.device().name))
print "kind  strike  simulated  std. error  closed form"
local stream = 0
for _, kind in ipairs { { name = "call", sign = 1 }, { name = "put", sign = -1 } } do
  for strike = 80, 120, 20 do
    stream = stream + 1
    local price, standard_error = simulated(kind.sign, strike, stream)
    local exact = closed_form(kind.sign, strike)
    print(("%-4s  %6d  %9.4f  %10.4f  %11.4f"):format(kind.name, strike, price, standard_error, exact))
  end
end
