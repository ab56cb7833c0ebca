-- The inputs that a job's expressions may name, for about `n` elements. docs/ratios.md describes them.
local ca = require "clarray"
local data = require "harness.data"

local SHAPES = {
  [1000] = { odd = { 27, 37 }, even = { 25, 40 }, cube = { 7, 11, 13 }, prime = 997 },
  [100000] = { odd = { 271, 369 }, even = { 250, 400 }, cube = { 41, 47, 53 }, prime = 99991 },
  [10000000] = { odd = { 2711, 3689 }, even = { 2500, 4000 }, cube = { 201, 213, 233 }, prime = 9999991 },
}

local function integers(shape, low, high, dtype)
  return ca.random.default_generator():integers(shape, { low = low, high = high, dtype = dtype })
end

local SOURCES = {
  n = "n", rows = "odd[1]", columns = "odd[2]", prime = "prime",
  x = "normal(n)", y = "normal(n, 'float32', 2)", u = "uniform(n) + 1e-3", p = "normal(n, 'float64') * 1e-4 + 1",
  d = "normal(n, 'float64')", e = "normal(n, 'float64', 2)", v = "uniform(n, 'float64') + 1e-3",
  z = "normal(n, 'complex64')", w = "normal(n, 'complex64', 2)", zd = "normal(n, 'complex128')",
  i = "integers(n, -1e6, 1e6, 'int32')", j = "integers(n, 1, 30, 'int32')", l = "integers(n, -1e12, 1e12)",
  h = "integers(n, -3e4, 3e4, 'int16')", b = "integers(n, 0, 255, 'uint8')", k = "integers(n, 0, 999)",
  mask = "normal(n):gt(0)", rare = "normal(n):gt(2.5)", none = "normal(n):gt(99)",
  m = "uniform(odd)", md = "uniform(odd, 'float64')", mb = "integers(odd, 0, 255, 'uint8')",
  row = "uniform(odd[2])", column = "uniform { odd[1], 1 }", slim = "uniform { odd[2], 16 }",
  tall = "uniform { n // 3, 3 }", flat = "uniform { 3, n // 3 }", triple = "uniform(3)", cube = "uniform(cube)",
  square = "uniform { odd[1] // 3, odd[1] // 3 }", small = "uniform { n // 16, 4, 4 }",
  g = "normal(even)", gz = "normal(even, 'complex64')", cz = "normal({ n // 100, 10, 10 }, 'complex64')",
  taps = "normal(9)", long = "normal(129)", spectra = "normal({ n // 129, 256 }):rfft()",
  hann = "window('hann', 256, { dtype = 'float32' })", sides = "(range(0, 128) % 128):ne(0) / 96 + 1 / 96",
  sorted = "normal(n):sort()", edges = "normal(257):sort()", runs = "integers(n, 1, n // 10):sort()",
  at = "integers(n, 1, n)", order = "normal(n):argsort()", at_row = "integers(odd[1], 1, odd[1])",
  at_column = "integers(odd[2], 1, odd[2])", along = "integers(odd, 1, odd[2])",
}
local POSITIONS = { at = true, order = true, at_row = true, at_column = true, along = true }

local inputs, made = {}, {}

-- The names of the inputs in some source text.
function inputs.named_in(text)
  local names, seen = {}, {}
  for name in text:gmatch "[%w_]+" do
    if SOURCES[name] and not seen[name] then
      names[#names + 1], seen[name] = name, true
    end
  end
  return names
end

local function get(name, n, for_peers)
  local from_zero = for_peers and POSITIONS[name] or false
  local key = ("%s %d %s"):format(name, n, from_zero)
  if not made[key] then
    local names = { n = n, normal = data.normal, uniform = data.uniform, integers = integers }
    names.window, names.range = ca.window, ca.range
    local make = assert(load("return " .. SOURCES[name], name, "t", setmetatable(names, { __index = SHAPES[n] })))
    local value = from_zero and get(name, n) - 1 or make()
    made[key] = ca.is_array(value) and value:eval() or value
  end
  return made[key]
end

function inputs.list(names, n, for_peers)
  local values = {}
  for position, name in ipairs(names) do
    values[position] = get(name, n, for_peers)
  end
  return values
end

return inputs
