-- Compares a result with the bytes of another. Each function says what differs, or gives nil.
local ca = require "clarray"

local FORMATS = { bool = "B", float32 = "f", float64 = "d", complex64 = "f", complex128 = "d" }
for _, bytes in ipairs { 1, 2, 4, 8 } do
  FORMATS["int" .. 8 * bytes], FORMATS["uint" .. 8 * bytes] = "i" .. bytes, "I" .. bytes
end

local compare = {}

-- The bytes of an array, or of a Lua value as an element of `dtype`.
function compare.bytes_of(value, dtype)
  if ca.is_array(value) then
    return value:tobytes()
  elseif type(value) == "table" then
    return FORMATS[dtype]:rep(2):pack(value.re, value.im)
  end
  return FORMATS[dtype]:pack(dtype == "bool" and ({ [false] = 0, [true] = 1 })[value] or value)
end

-- Without a `shape`, the value must be a Lua value.
function compare.form(value, dtype, shape)
  local function describe(name, lengths)
    return lengths and ("%s {%s}"):format(name, table.concat(lengths, ", ")) or "a Lua value"
  end
  local expected = describe(dtype, shape)
  local actual = ca.is_array(value) and describe(value.dtype, value.shape) or describe()
  return expected ~= actual and ("expected %s, got %s"):format(expected, actual) or nil
end

-- `tolerance` is { relative, scale }, or nil for equality, under which zeros differ by their sign if `signed`.
function compare.elements(expected, actual, dtype, tolerance, signed)
  if expected == actual then
    return nil
  end
  local format, parts = FORMATS[dtype], dtype:find "complex" and 2 or 1
  local size = format:packsize()
  for at = 1, #expected, size do
    local x, y = format:unpack(expected, at), format:unpack(actual, at)
    local agree = x == y and (not signed or x ~= 0 or 1 / x == 1 / y) or x ~= x and y ~= y
    local element = (at - 1) // (size * parts)
    if not agree and tolerance and math.abs(x) < math.huge then
      local re, im = format:rep(parts):unpack(expected, element * size * parts + 1)
      local magnitude = math.abs(re) + (parts == 2 and math.abs(im) or 0)
      agree = math.abs(x - y) <= tolerance.relative * math.max(magnitude, tolerance.scale)
    end
    if not agree then
      return ("element %d: expected %s, got %s"):format(element + 1, x, y)
    end
  end
end

return compare
