local ca = require "clarray"
local support = require "spec.support"
local together = require "spec.support.together"
local complex_values = require "spec.elementwise.complex_values"

local nan, inf = 0 / 0, math.huge
local TOLERANCE = { float32 = 1e-6, float64 = 4e-15, complex64 = 4e-6, complex128 = 2e-14 }

local function erf(x)
  if math.abs(x) > 6 then
    return x > 0 and 1 or -1
  end
  local term, total = x, x -- this series has no terms that cancel
  for n = 1, 200 do
    term = term * 2 * x * x / (2 * n + 1)
    total = total + term
  end
  return total * math.exp(-x * x) * 2 / math.sqrt(math.pi)
end

local MATHS = {
  sqrt = math.sqrt, exp = math.exp, log = math.log, sin = math.sin, cos = math.cos, tan = math.tan,
  asin = math.asin, acos = math.acos, atan = math.atan, erf = erf, abs = math.abs,
  expm1 = function(x) return math.exp(x) - 1 end,
  log1p = function(x) return math.log(1 + x) end,
  log2 = function(x) return math.log(x, 2) end,
  log10 = function(x) return math.log(x, 10) end,
  sinh = function(x) return (math.exp(x) - math.exp(-x)) / 2 end,
  cosh = function(x) return (math.exp(x) + math.exp(-x)) / 2 end,
  tanh = function(x) return 1 - 2 / (math.exp(2 * x) + 1) end,
  floor = function(x) return x // 1 end,
  ceil = function(x) return -(-x // 1) end,
  round = function(x) return x % 2 == 0.5 and x - 0.5 or (x + 0.5) // 1 end,
  sign = function(x) return x > 0 and 1 or x < 0 and -1 or x end,
  angle = function(x) return math.atan(0, x) end,
  isnan = function(x) return x ~= x and 1 or 0 end,
  isinf = function(x) return math.abs(x) == inf and 1 or 0 end,
  isfinite = function(x) return math.abs(x) < inf and 1 or 0 end,
}

local function sorted_names(map)
  local names = {}
  for name in pairs(map) do
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

local function shared(name, fn)
  return { name, fn, fn }
end

local function as_number(fn)
  return function(a, b) return fn(a, b) and 1 or 0 end
end

for _, dtype in ipairs(support.real_dtypes) do
  describe(dtype, function()
    it("has the maths functions", function()
      local cases = {}
      for i, name in ipairs(sorted_names(MATHS)) do
        cases[i] = { name, ca[name], MATHS[name] }
      end
      local points = { 0.0, 0.25, -0.75, 1.0, -1.0, 1.5, 2.5, -3.5, 20.0, inf, -inf, nan }
      together(dtype, { points }, cases, TOLERANCE[dtype])
    end)

    it("has Lua's operators, and NaN wins minimum and maximum", function()
      local edges, left, right = { 0.0, 1.0, -1.0, 2.0, 5.5, -7.25, 0.5, inf, -inf, nan }, {}, {}
      for _, a in ipairs(edges) do
        for _, b in ipairs(edges) do
          left[#left + 1], right[#right + 1] = a, b
        end
      end
      together(dtype, { left, right }, {
        shared("+ - *", function(a, b) return (a + b) * -a - b end),
        shared("/", function(a, b) return a / b end),
        shared("//", function(a, b) return a // b end),
        shared("%", function(a, b) return a % b end),
        shared("^", function(a, b) return a ^ b end),
        { "atan2", ca.atan2, function(a, b) return math.atan(a, b) end },
        { "minimum", ca.minimum, function(a, b) return (a ~= a or b ~= b) and nan or math.min(a, b) end },
        { "maximum", ca.maximum, function(a, b) return (a ~= a or b ~= b) and nan or math.max(a, b) end },
        { "eq", ca.eq, as_number(function(a, b) return a == b end) },
        { "ne", ca.ne, as_number(function(a, b) return a ~= b end) },
        { "lt", ca.lt, as_number(function(a, b) return a < b end) },
        { "ge", ca.ge, as_number(function(a, b) return a >= b end) },
      }, TOLERANCE[dtype])
    end)

    it("is right beside huge and infinite neighbours", function()
      local left, right = { 1e-20, 2.0 ^ 100, -0.001, inf, 91, nan, 2 }, { 3, 0x3p-100, 0, 1, 0.375, 2, -2 }
      left = support.list(#left, function(i) return support.to_float32(left[i]) end)
      together(dtype, { left, right }, {
        { "sin", function(a) return a:sin() / a end, function(a) return math.sin(a) / a end },
        shared("%", function(a, b) return a % b / b end),
        shared("^", function(a, b) return a ^ b end),
      }, TOLERANCE[dtype])
    end)

    it("agrees with the C library over the whole range", function()
      local round = dtype == "float32" and support.to_float32 or function(x) return x end
      local reach, left, right = dtype == "float32" and 85 or 700, {}, {}
      math.randomseed(5)
      for i = 1, 600 do
        left[i] = round(i % 2 == 0 and 0.6 + math.random() or math.random() * reach)
        right[i] = round((2 * math.random() - 1) * reach / math.log(left[i]))
      end
      local function ratio(name, of_arrays, of_numbers)
        local expected = support.list(#left, function(i) return of_numbers(left[i], right[i]) end)
        local actual = of_arrays(ca.array(left, { dtype = dtype }), ca.array(right, { dtype = dtype })):totable()
        for i, value in ipairs(actual) do
          support.same(1, value / expected[i], TOLERANCE[dtype], name)
        end
      end
      ratio("^", ca.power, function(a, b) return a ^ b end)
      ratio("sinh", function(a) return a:sinh() end, MATHS.sinh)
      left = support.list(600, function() return round(math.random(1 << 29) * math.pi / 2) end)
      ratio("tan beside its poles and zeros", function(a) return a:tan() end, function(a) return math.tan(a) end)
    end)

    it("takes a ^ 3 as C does", function()
      local cubes = ca.array({ -3, 1.5, -0.0, -inf, nan }, { dtype = dtype }) ^ 3
      support.same({ -27, 3.375, 0, -inf, nan }, cubes)
      assert.equal(-inf, 1 / cubes[3])
    end)

    it("takes a ^ 0.5 as C does", function()
      local roots = ca.array({ 9, -0.0, -inf, -1 }, { dtype = dtype }) ^ 0.5
      support.same({ 3, 0, inf, nan }, roots)
      assert.equal(inf, 1 / roots[2])
    end)

    it("keeps hypot in range", function()
      local scale = dtype == "float32" and 2.0 ^ 120 or 2.0 ^ 1000
      local a = ca.array({ 3 * scale, 3 / scale, 0, inf, nan }, { dtype = dtype })
      local b = ca.array({ 4 * scale, -4 / scale, 0, nan, 1 }, { dtype = dtype })
      support.same({ 5 * scale, 5 / scale, 0, inf, nan }, a:hypot(b))
    end)
  end)
end

local function complex_list(parts)
  return support.list(#parts // 2, function(i) return ca.complex(parts[2 * i - 1], parts[2 * i]) end)
end

for _, dtype in ipairs(support.complex_dtypes) do
  describe(dtype, function()
    it("has NumPy's maths functions and branch cuts", function()
      local cases = {}
      for _, name in ipairs(sorted_names(complex_values)) do
        local expected = complex_list(complex_values[name])
        local fn = name == "power" and function(z) return z ^ ca.complex(0.5, -1.5) end or ca[name] or ca.copy
        cases[#cases + 1] = { name, fn, function(_, _, i) return expected[i] end }
      end
      together(dtype, { complex_list(complex_values.points) }, cases, TOLERANCE[dtype])
    end)

    it("has arithmetic, parts and an order", function()
      support.in_both_shapes(function()
        together(dtype, { complex_list { 1, 2, -3, 4, 2, 0, 2, 1 }, complex_list { 3, -1, 0.5, 8, 2, 1, 2, 1 } }, {
          shared("+ - *", function(a, b) return (a + b) * -a - b end),
          shared("/", function(a, b) return a / b end),
          shared("^2", function(a) return a ^ 2 end),
          shared("conj abs", function(a) return a:conj() * a:abs() end),
          { "parts", function(a) return a:imag():complex(a:real()) end,
            function(a) return ca.complex(a.im, a.re) end },
          { "lt", ca.lt, as_number(function(a, b) return a.re < b.re or a.re == b.re and a.im < b.im end) },
          { "eq", ca.eq, as_number(function(a, b) return a == b end) },
        }, TOLERANCE[dtype])
      end)
    end)
  end)
end
