-- Arithmetic on the complex numbers that arrays give back: tables with `re` and `im`.
---@class clarray
local ca, support = ...
---@cast support clarray.Support

local Complex = support.complex_metatable

---@param re number
---@param im number
---@return clarray.Complex
local function new(re, im)
  return setmetatable({ re = re + 0.0, im = im + 0.0 }, Complex)
end

---@param value any
---@return number re, number im
local function parts(value)
  if type(value) == "number" then
    return value + 0.0, 0.0
  elseif type(value) ~= "table" or type(value.re) ~= "number" or type(value.im) ~= "number" then
    error(("attempt to perform arithmetic on a complex number and a %s"):format(type(value)), 3)
  end
  return value.re, value.im
end

---@alias clarray.PartsOperation fun(a: number, b: number, c: number, d: number): number, number

---@type clarray.PartsOperation
local function multiply(a, b, c, d)
  return a * c - b * d, a * d + b * c
end

-- Dividing through by the divisor's larger part keeps the products in range.
---@type clarray.PartsOperation
local function divide(a, b, c, d)
  if c == 0 and d == 0 then
    return a / 0.0, b / 0.0
  elseif math.abs(c) < math.abs(d) then
    a, b, c, d = b, -a, d, -c
  end
  local ratio = d / c
  local scale = c + d * ratio
  return (a + b * ratio) / scale, (b - a * ratio) / scale
end

---@param re number
---@param im number
---@return number
local function length(re, im)
  re, im = math.abs(re), math.abs(im)
  if re == math.huge or im == math.huge then
    return math.huge -- even beside a NaN, as in C's hypot
  elseif re == 0 or im == 0 then
    return re + im
  end
  local larger = math.max(re, im)
  return larger * math.sqrt((re / larger) ^ 2 + (im / larger) ^ 2)
end

-- Small whole exponents multiply out, which is exact where the logarithm is not.
---@type clarray.PartsOperation
local function power(a, b, c, d)
  if d == 0 and c % 1 == 0 and math.abs(c) < 100 then
    local re, im = 1.0, 0.0
    for _ = 1, math.abs(c) do
      re, im = multiply(re, im, a, b)
    end
    if c < 0 then
      return divide(1, 0, re, im)
    end
    return re, im
  elseif a == 0 and b == 0 and c > 0 then
    return 0, 0
  end
  local growth, turn = multiply(c, d, math.log(length(a, b)), math.atan(b, a))
  return math.exp(growth) * math.cos(turn), math.exp(growth) * math.sin(turn)
end

---@type table<string, clarray.PartsOperation>
local operators = {
  __add = function(a, b, c, d)
    return a + c, b + d
  end,
  __sub = function(a, b, c, d)
    return a - c, b - d
  end,
  __mul = multiply,
  __div = divide,
  __pow = power,
}

for event, operation in pairs(operators) do
  Complex[event] = function(left, right)
    if ca.is_array(right) then
      return support.array_metatable[event](left, right)
    end
    local a, b = parts(left)
    return new(operation(a, b, parts(right)))
  end
end

---@param z clarray.Complex
function Complex.__unm(z)
  return new(-z.re, -z.im)
end

---@param left clarray.Complex
---@param right clarray.Complex
function Complex.__eq(left, right)
  return left.re == right.re and left.im == right.im
end

---@param z clarray.Complex
function Complex.__tostring(z)
  local re = z.re ~= z.re and "nan" or ("%.14g"):format(z.re)
  local im = z.im ~= z.im and "+nan" or ("%+.14g"):format(z.im)
  return (re .. im):gsub("[^%w+-]+", ".") .. "i" -- a point, whatever the locale
end

---@type table<string, fun(re: number, im: number): any>
local methods = {
  abs = length,
  angle = function(re, im)
    return math.atan(im, re)
  end,
  conj = function(re, im)
    return new(re, -im)
  end,
}

Complex.__index = {}
for name, method in pairs(methods) do
  Complex.__index[name] = function(z)
    if getmetatable(z) ~= Complex then
      error(("%s: expected a complex number: call it as z:%s()"):format(name, name), 2)
    end
    return method(z.re, z.im)
  end
end
