local ca = require "clarray"
local support = require "spec.support"
local same, fails, list = support.same, support.fails, support.list

local function mapped(values, fn)
  return list(#values, function(i)
    return (fn(values[i]))
  end)
end

local function collatz(n)
  local steps = 0
  while n ~= 1 do
    n = n % 2 == 0 and n // 2 or 3 * n + 1
    steps = steps + 1
  end
  return steps
end

describe("ca.vectorize", function()
  it("makes one kernel of Aparapi's expression, with or without debug information", function()
    local source = "local a, b = ... return ((a + b) / (a / b)) * ((a - b) / (a * b))"
      .. " - ((b - a) * (b + a)) * ((b - a) / (b * a))"
    local fn = load(source)
    local named = load("return function(a, b) " .. source:match "return.*" .. " end")()
    local a, b = ca.rand(100, { dtype = "float32" }):eval(), ca.rand(100, { dtype = "float32" }):eval()
    local by_operators = fn(a, b):totable()
    for _, form in ipairs { named, load(string.dump(named, true)) } do
      local result = ca.vectorize(form)(a, b)
      assert.equal("float32", result.dtype)
      assert.equal(1, support.counted(function()
        result:eval()
      end).launches)
      same(by_operators, result)
      same(fn(a[7], b[7]), result[7], 1e-3)
    end
  end)

  it("broadcasts, and fuses with operators, reductions and other functions", function()
    local larger = ca.vectorize(function(x, y)
      return x > y and x or y
    end)
    local halved = ca.vectorize(function(x, by)
      return x / by
    end)
    local column, row = ca.array({ { 1 }, { 5 } }, { dtype = "int8" }), ca.array({ 2, 4, 6 }, { dtype = "float32" })
    support.in_both_shapes(function()
      assert.equal(1, support.counted(function()
        same({ { 2, 3, 4 }, { 3.5, 3.5, 4 } }, halved(larger(column, row) * 2, 4) + 1)
      end).launches)
    end)
    same(3 + 4 + 6, larger(row, 3):sum())
    same({}, larger({}, 1))
  end)

  it("gives an array for each result, typed as Lua would", function()
    local whole, half, odd = ca.vectorize(function(n)
      return n * 100, n / 2, n & 1 == 1
    end)(ca.array({ 200, 7 }, { dtype = "uint8" }))
    same({ { 20000, 700 }, { 100, 3.5 }, { false, true } }, { whole:totable(), half:totable(), odd:totable() })
    assert.same({ "int64", ca.zeros(0).dtype, "bool" }, { whole.dtype, half.dtype, odd.dtype })
    local floors = ca.vectorize(function(x, divisor)
      return math.floor(x) // divisor
    end)({ -1.5, 7.5, 3 }, { 1, 2, 0 })
    assert.equal("int64", floors.dtype)
    same({ -2, 3, 0 }, floors)
  end)

  it("runs loops on real elements only", function()
    local steps, values = ca.vectorize(collatz), ca.range(1, 37):totable()
    support.in_both_shapes(function()
      same(mapped(values, collatz), steps(ca.range(1, 37)))
    end)
    same(mapped(values, collatz), steps(ca.ones(37, { dtype = "int64" }):cumsum()))
  end)

  it("reads captured numbers at each call, and builds nothing new for them", function()
    local gain, settings, a = 2, { offset = 0.5 }, ca.array { 1, 2 }
    local function scaled(x)
      return x * gain
    end
    local inner = ca.vectorize(scaled)
    local f = ca.vectorize(function(x)
      return inner(x) + settings.offset
    end)
    local before = f(a)
    gain, settings.offset = 3, 1.5
    same({ 2.5, 4.5 }, before)
    assert.equal(0, support.counted(function()
      same({ 4.5, 7.5 }, f(a))
    end).programs)
    gain = 0.25
    same({ 1.75, 2 }, f(a))
    inner = math.abs
    same({ 2.5, 3.5 }, f(a))
  end)

  it("outlives its function, and is never mistaken for another", function()
    local a, pending = ca.array { 1 }, {}
    for k = 1, 600 do
      pending[k] = ca.vectorize(load(("return function(x) return x + %d end"):format(k))())(a)
    end
    collectgarbage()
    same({ 1 + 1 + 1 + 600 }, pending[1] + pending[600])
    same({ 1 + 2 + 1 + 599 }, pending[2] + pending[599])
  end)

  it("calls inner functions, which see the latest values of outer locals", function()
    local offset = 100
    local function outer(x)
      local scale, total = 2, 0
      local function scaled(y)
        return y * scale + offset
      end
      local function twice(y)
        return scaled(y) + (function()
          return scaled(x) + math.abs(y)
        end)()
      end
      for k = 1, 3 do
        local function bumped()
          return twice(k) - k
        end
        total, scale = total + bumped(), scale + 0.5
      end
      return total
    end
    same({ outer(1), outer(-7) }, ca.vectorize(outer) { 1, -7 })
  end)

  it("has Lua's math", function()
    local values = { 0.1, 0.5, 0.9 }
    local function everything(x)
      local whole, fraction = math.modf(x * 7)
      return math.sin(x) + 2 * math.cos(x) + 3 * math.tan(x) + 4 * math.asin(x) + 5 * math.acos(x) + 6 * math.atan(x)
        + 7 * math.atan(x, -2) + 8 * math.exp(x) + 9 * math.log(x) + 10 * math.log(x, 2) + 11 * math.log(x, 10)
        + 12 * math.log(x, 3) + math.deg(x) + 13 * math.rad(x) + 14 * x ^ 1.5 + whole * fraction
    end
    for _, dtype in ipairs(support.real_dtypes) do
      local result = ca.vectorize(everything)(ca.array(values, { dtype = dtype }))
      same(mapped(values, everything), result, dtype == "float32" and 1e-5 or 1e-13)
    end
  end)

  it("takes a precision", function()
    local third = ca.vectorize(function(n)
      return n / 3
    end, { precision = "float32" })
    same({ support.to_float32(1 / 3) }, third { 1 })
  end)

  it("looks values up in captured arrays, and checks the indices", function()
    local table_of = ca.array { 10, 20, 30 }
    local look_up = ca.vectorize(function(k, extra)
      return table_of[k] + extra, k > 1
    end)
    local values, later = look_up(ca.array { { 3, 1 }, { -1, 2 } }, 1)
    table_of[3] = 0
    same({ { 31, 11 }, { 31, 21 } }, values)
    same({ { true, false }, { false, true } }, later)
    fails("out of range for 'table_of': 4, with length 3 (at position {2, 1})", function()
      look_up(ca.array { { 3, 1 }, { 4, 2 } }, 1)
    end)
  end)

  it("takes more operands than a node has", function()
    local c = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 }
    same({ 66 + 11 + 1 }, ca.vectorize(function(x)
      return x + c[1] + c[2] + c[3] + c[4] + c[5] + c[6] + c[7] + c[8] + c[9] + c[10] + c[11] + #c
    end) { 1 })
  end)

  it("raises the errors that depend on an element", function()
    local f = ca.vectorize(function(x)
      local unset
      if x > 0 then
        unset = x & 3
      end
      if x ~= 4 then
        return unset + 1
      end
    end)
    same({ 2, 4 }, f { 5.0, 3.0 })
    for message, x in pairs {
      ["no integer representation (at position 2)"] = 1.5,
      ["attempt to perform arithmetic on nil"] = -1,
      ["the function returned nil"] = 4,
    } do
      fails(message, function()
        f { 1.0, x }
      end)
    end
  end)

  it("refuses what a device can't do before any build, by name and line", function()
    local environment = { list = { 1, 2 }, a = ca.ones(2), z = ca.ones(2) * ca.complex(0, 1) }
    setmetatable(environment, { __index = _G })
    local growth = support.counted(function()
      for body, message in pairs {
        ["return x .. 'a'"] = "a device can't concatenate strings",
        ["return 'a'"] = "attempt to return a string",
        ["return x == 'a'"] = "attempt to compare a string",
        ["local t = {} return x"] = "a device can't make a table",
        ["return x > 0 and f(x - 1) or 0"] = "recursion can't run on a device",
        ["return coroutine.yield(x)"] = "'coroutine.yield' is a C function",
        ["return math.random()"] = "'math.random' is a C function",
        ["for _ in f do end"] = "a device can't run a generic 'for'",
        ["return math.abs(function() return x end)"] = "a device can't pass an inner function",
        ["local function g(n) return g(n) end return g(x)"] = "an inner function uses recursion",
        ["local g do local y = x g = function() return y end end return g()"] = "attempt to call a table, array or",
        ["f = x return x"] = "a device can't assign to a captured variable",
        ["total = x return x"] = "a device can't assign to a global",
        ["return x + missing"] = "attempt to perform arithmetic on 'missing', which is nil",
        ["return list[x]"] = "'list' is a Lua table",
        ["return a:sum()"] = "a device can't use the method or field 'sum' of 'a'",
        ["return z[x]"] = "'z' is complex",
        ["return (x > 0 and a or list)[1]"] = "attempt to index a table, array or function that is chosen",
        ["a[x] = 1 return x"] = "only the body of ca.parallel can write",
        ["return x > 0 and x"] = "the function returns booleans and numbers",
        ["x = 1"] = "the function returns nothing",
      } do
        local fn = load("local function f(x)\n" .. body .. "\nend return f", "=chunk", "t", environment)()
        fails("vectorize: chunk:2: " .. message, function()
          ca.vectorize(fn) { 1 }
        end)
      end
    end)
    assert.equal(0, growth.programs)
    fails("is a C function, which has no bytecode", function()
      ca.vectorize(print)
    end)
    fails("takes no complex numbers", function()
      ca.vectorize(collatz)(environment.z)
    end)
    fails("instruction 1 of the stripped function from line 1: a device can't make a table", function()
      ca.vectorize(load(string.dump(load "return function() return {} end"(), true))) { 1 }
    end)
  end)
end)
