-- Tests of fit, and the exact distributions that they compare with. Everything here runs in Lua.
local assert = require "luassert"

local statistics = {}

-- Every limit is passed by a true sample with a chance of about 1 - 1e-6.
local SIGMAS, KOLMOGOROV_LIMIT = 5, 2.7

function statistics.log_gamma(x)
  local shift = 0
  while x < 20 do
    shift, x = shift + math.log(x), x + 1
  end
  local series = 1 / (12 * x) - 1 / (360 * x ^ 3) + 1 / (1260 * x ^ 5) - 1 / (1680 * x ^ 7)
  return (x - 0.5) * math.log(x) - x + math.log(2 * math.pi) / 2 + series - shift
end

-- The sum of a series that starts at 1, and whose term k is the one before times ratio(k).
local function series(ratio)
  local sum, term, k = 1, 1, 0
  while term > 1e-16 * sum do
    k = k + 1
    term = term * ratio(k)
    sum = sum + term
  end
  return sum
end

function statistics.gamma_cdf(shape, x)
  return math.exp(shape * math.log(x) - x - statistics.log_gamma(shape + 1)) * series(function(k)
    return x / (shape + k)
  end)
end

function statistics.normal_cdf(x)
  local half = statistics.gamma_cdf(0.5, x * x / 2) / 2
  return x < 0 and 0.5 - half or 0.5 + half
end

function statistics.beta_cdf(a, b, x)
  if x > a / (a + b) then
    return 1 - statistics.beta_cdf(b, a, 1 - x)
  end
  local log_beta = statistics.log_gamma(a) + statistics.log_gamma(b) - statistics.log_gamma(a + b)
  return math.exp(a * math.log(x) + b * math.log(1 - x) - log_beta) / a * series(function(k)
    return x * (a + b + k - 1) / (a + k)
  end)
end

function statistics.poisson_chance(lam, k)
  return math.exp(k * math.log(lam) - lam - statistics.log_gamma(k + 1))
end

function statistics.binomial_chance(n, p, k)
  local ways = statistics.log_gamma(n + 1) - statistics.log_gamma(k + 1) - statistics.log_gamma(n - k + 1)
  return math.exp(ways + k * math.log(p) + (n - k) * math.log(1 - p))
end

function statistics.near(expected, actual, deviation, label)
  local message = ("%s: expected %.10g within %.3g, got %.10g"):format(label, expected, SIGMAS * deviation, actual)
  assert(math.abs(actual - expected) <= SIGMAS * deviation, message, 2)
end

-- Checks the mean, the variance and the correlation of neighbours.
function statistics.moments(values, mean, variance, label)
  local n, first, second, fourth, lagged, before = #values, 0, 0, 0, 0, 0
  for _, value in ipairs(values) do
    local z = (value - mean) / math.sqrt(variance)
    first, second, fourth, lagged, before = first + z, second + z * z, fourth + z ^ 4, lagged + z * before, z
  end
  statistics.near(0, first / n, 1 / math.sqrt(n), label .. ", standardised mean")
  statistics.near(1, second / n, math.sqrt(fourth) / n, label .. ", standardised variance")
  statistics.near(0, lagged / n, 1 / math.sqrt(n), label .. ", correlation")
end

-- Kolmogorov and Smirnov's test, at 500 ranks. It skips values outside (least, most), where rounding
-- piles them up. Sorts the values.
function statistics.kolmogorov(values, cdf, label, least, most)
  table.sort(values)
  local n, distance, tested = #values, 0, 0
  for rank = 1, n, n // 500 do
    if values[rank] > (least or -math.huge) and values[rank] < (most or math.huge) then
      distance, tested = math.max(distance, math.abs(cdf(values[rank]) - rank / n)), tested + 1
    end
  end
  assert(tested > 20, label .. ": too few values are in range", 2)
  assert(distance * math.sqrt(n) < KOLMOGOROV_LIMIT, ("%s: distance %.4g in %d values"):format(label, distance, n), 2)
end

-- Pearson's test of whole numbers from `first` to `last`. Rare neighbours share a class.
function statistics.chi_square(values, first, last, chance, label)
  local counts = {}
  for _, value in ipairs(values) do
    if value < first or value > last then
      error(("%s: %s is out of range"):format(label, value), 2)
    end
    counts[value] = (counts[value] or 0) + 1
  end
  local sum, freedom, seen, expected, left = 0, -1, 0, 0, #values
  for k = first, last do
    local share = #values * chance(k)
    seen, expected, left = seen + (counts[k] or 0), expected + share, left - share
    if k == last or (expected >= 20 and left >= 20) then
      sum, freedom, seen, expected = sum + (seen - expected) ^ 2 / expected, freedom + 1, 0, 0
    end
  end
  -- Wilson and Hilferty: the cube root is close to normal.
  statistics.near(1 - 2 / (9 * freedom), (sum / freedom) ^ (1 / 3), math.sqrt(2 / (9 * freedom)), label)
end

function statistics.equally_likely(values, first, last, label)
  statistics.chi_square(values, first, last, function()
    return 1 / (last - first + 1)
  end, label)
end

return statistics
