-- Compares sorts with the host's, byte for byte, so that order, stability and signs all count.
local ca = require "clarray"
local reference = require "spec.sort.reference"

local check = {}

check.patterns = { "random", "special", "few", "constant", "sorted", "reversed", "skewed", "narrow" }

function check.keys(dtype, shape, pattern)
  local size = 1
  for _, length in ipairs(shape) do
    size = size * length
  end
  return ca.frombytes(reference.keys(dtype, size, pattern, size), { dtype = dtype, shape = shape })
end

-- The sorted rows of an array and their places, as arrays.
function check.expected(array, descending)
  local shape = array.shape
  local values, places = reference.sort(array.dtype, array:tobytes(), shape[#shape], descending)
  return ca.frombytes(values, { dtype = array.dtype, shape = shape }),
    ca.frombytes(places, { dtype = "int64", shape = shape })
end

local function describe(array)
  return ("%s {%s}"):format(array.dtype, table.concat(array.shape, ", "))
end

function check.identical(expected, actual, label)
  if describe(expected) ~= describe(actual) then
    error(("%s: expected %s, got %s"):format(label, describe(expected), describe(actual)), 2)
  end
  local wanted, got = expected:tobytes(), actual:tobytes()
  if wanted ~= got then
    local at = 1
    while wanted:byte(at) == got:byte(at) do
      at = at + 1
    end
    error(("%s: %s differs at element %d"):format(label, describe(actual), (at - 1) * actual.size // #got + 1), 2)
  end
end

-- `names` lists some of "sort" and "argsort", and by default both.
function check.sorts(dtype, shape, pattern, descending, names)
  local keys, expected = check.keys(dtype, shape, pattern), {}
  expected.sort, expected.argsort = check.expected(keys, descending)
  for _, name in ipairs(names or { "sort", "argsort" }) do
    local label = ("%s of %s %s keys%s"):format(name, pattern, dtype, descending and ", descending" or "")
    check.identical(expected[name], ca[name](keys, { descending = descending }), label)
  end
end

return check
