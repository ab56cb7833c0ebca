-- Checks each algorithm on the current device against answers that plain Lua works out.
---@type clarray, clarray.Support
local ca = ...

local LONG = 70001 -- several groups on any device, and a multiple of nothing

---@param count integer
---@param entry fun(i: integer): any
---@return any[]
local function list(count, entry)
  local values = {}
  for i = 1, count do
    values[i] = entry(i)
  end
  return values
end

-- From -500 to 499, in no order.
---@param i integer
local function scrambled(i)
  return (i * i * 7919 + i * 104729) % 1000003 % 1000 - 500
end

---@param values any[]
---@param dtype? clarray.DType
local function array(values, dtype)
  return (ca.array(values, { dtype = dtype or "float32" }))
end

---@param expected any[]
---@param result clarray.Array|any[]
---@param tolerance? number
local function expect(expected, result, tolerance)
  local actual = ca.is_array(result) and ca.totable(ca.reshape(result, -1)) or result
  if #actual ~= #expected then
    error(("expected %d elements, got %d"):format(#expected, #actual), 0)
  end
  for i, value in ipairs(expected) do
    local difference = actual[i] - value
    local size = type(difference) == "table" and difference:abs() or math.abs(difference)
    if size > (tolerance or 0) or size ~= size then
      error(("element %d is %s, not %s"):format(i, actual[i], value), 0)
    end
  end
end

---@param values number[]
---@return clarray.Complex[]
local function transform(values)
  return list(#values, function(k)
    local re, im = 0, 0
    for i, value in ipairs(values) do
      local angle = -2 * math.pi * ((k - 1) * (i - 1) % #values) / #values
      re, im = re + value * math.cos(angle), im + value * math.sin(angle)
    end
    return ca.complex(re, im)
  end)
end

---@type { name: string, run: fun(values: integer[]) }[]
local checks = {}

---@param name string
---@param run fun(values: integer[])
local function check(name, run)
  checks[#checks + 1] = { name = name, run = run }
end

check("integer arithmetic", function(values)
  local x = array(values, "int32")
  expect(list(LONG, function(i)
    return values[i] // 7 + values[i] % -5 * 3
  end), x // 7 + x % -5 * 3)
end)

check("fused maths", function(values)
  local x = array(values, ca.device().fp64 and "float64" or "float32") / 100
  expect(list(LONG, function(i)
    local v = values[i] / 100
    return math.sin(v) * math.exp(-v * v) + math.sqrt(math.abs(v))
  end), x:sin() * (-x * x):exp() + x:abs():sqrt(), x.dtype == "float64" and 1e-13 or 1e-5)
end)

check("views", function(values)
  expect(list(300 * 200, function(i)
    return values[(i - 1) % 300 * 200 + (i - 1) // 300 + 1]
  end), array(values)[{ { 1, 300 * 200 } }]:reshape({ 300, 200 }):transpose())
end)

check("reductions and scans", function(values)
  local x, sum = array(values, "int32"), 0
  local sums = list(LONG, function(i)
    sum = sum + values[i]
    return sum
  end)
  expect({ sum }, { x:sum() })
  expect(sums, x:cumsum())
end)

check("where", function(values)
  local positions = {}
  for i, value in ipairs(values) do
    positions[#positions + 1] = value > 0 and i or nil
  end
  expect(positions, ca.where(array(values):gt(0)))
end)

check("bincount", function(values)
  local counts = list(1000, function()
    return 0
  end)
  for _, value in ipairs(values) do
    counts[value + 501] = counts[value + 501] + 1
  end
  expect(counts, ca.bincount(array(values, "int32") + 500))
end)

check("short sort", function()
  local sorted = array({ -4, 152, -94, 963, 31002, -456, 0, -2113 }, "int16"):sort { descending = true }
  expect({ 31002, 963, 152, 0, -4, -94, -456, -2113 }, sorted)
end)

check("long stable sort", function(values)
  local order = list(LONG, math.tointeger)
  table.sort(order, function(a, b)
    return values[a] < values[b] or (values[a] == values[b] and a < b)
  end)
  expect(order, array(values):argsort())
end)

for _, length in ipairs { 100, 101, 512 } do
  check("fft of " .. length, function()
    local values = list(length, scrambled)
    expect(transform(values), array(values):fft(), 0.05)
  end)
end

-- Philox4x32-10's published answer for a key and counter of zeros.
check("random bits", function()
  expect({ 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8 }, ca.random.generator(0):bits(4))
end)

check("normal draws", function()
  local draws = ca.random.generator(1):normal(LONG, { dtype = "float32" }):eval()
  expect({ 0, 1 }, { draws:mean(), (draws * draws):mean() }, 0.03)
end)

check("matmul", function(values)
  local rows = array(values)[{ { 1, 6 * 20 } }]:reshape { 6, 20 }
  expect(list(36, function(i)
    local sum = 0
    for k = 1, 20 do
      sum = sum + values[(i - 1) // 6 * 20 + k] * values[(i - 1) % 6 * 20 + k]
    end
    return sum
  end), rows:matmul(rows:transpose()))
end)

check("compiled Lua", function(values)
  local function halvings(value)
    local count = 0
    while value > 0 do
      value, count = value // 2, count + 1
    end
    return count
  end
  expect(list(LONG, function(i)
    return halvings(values[i])
  end), ca.vectorize(halvings)(array(values, "int64")))
end)

---@return boolean passed, string report
return function()
  local lines, failures, values = { "Self-test on " .. ca.device().name }, 0, list(LONG, scrambled)
  for _, entry in ipairs(checks) do
    local passed, message = pcall(entry.run, values)
    if not passed and tostring(message):find "interrupted!$" then
      error(message, 0) -- Ctrl-C at the prompt
    end
    failures = failures + (passed and 0 or 1)
    lines[#lines + 1] = passed and "ok    " .. entry.name or ("FAIL  %s: %s"):format(entry.name, message)
  end
  lines[#lines + 1] = ("%d of %d checks passed"):format(#checks - failures, #checks)
  return failures == 0, table.concat(lines, "\n")
end
