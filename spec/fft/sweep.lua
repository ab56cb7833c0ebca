-- `make sweep-fft`: far more lengths and layouts than the specs have time for.
local ca = require "clarray"
local reference = require "spec.fft.reference"

local seed = tonumber(os.getenv "SEED") or 1
math.randomseed(seed)
print(("%s, seed %d"):format(ca.device().name, seed))

local function next_prime(n)
  for factor = 2, math.floor(math.sqrt(n)) do
    if n % factor == 0 then
      return next_prime(n + 1)
    end
  end
  return n
end

local function smooth_length()
  local n, least = 1, reference.random_length(18)
  while n < least do
    n = n * ({ 2, 2, 2, 3, 3, 5, 7 })[math.random(7)]
  end
  return n
end

local function check_all(dtype, n)
  local worst = 0
  for _, name in ipairs(reference.names) do
    worst = math.max(worst, reference.check_length(name, dtype, n < 5000 and 19 or 1, n, 1))
  end
  return worst
end

local function report(dtype, title, count, check)
  local worst = 0
  for i = 1, count do
    worst = math.max(worst, check(i))
  end
  print(("%-10s %3d %-15s worst relative error %.2g"):format(dtype, count, title, worst))
end

for _, dtype in ipairs { "complex64", ca.device().fp64 and "complex128" or nil } do
  report(dtype, "first lengths", 128, function(n)
    return check_all(dtype, n)
  end)
  report(dtype, "smooth lengths", 30, function()
    return check_all(dtype, smooth_length())
  end)
  report(dtype, "any lengths", 30, function()
    return check_all(dtype, reference.random_length(20))
  end)
  report(dtype, "primes", 15, function()
    return check_all(dtype, next_prime(reference.random_length(20)))
  end)
  report(dtype, "layouts", 60, function()
    return reference.check_random_layout(dtype)
  end)
end
