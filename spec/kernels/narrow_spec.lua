-- Integers that the translator computes in 32 bits, at the ends of their bounds.
local ca = require "clarray"
local support = require "spec.support"

local SMALL, PRIME = (1 << 28) - 1, 1000003
local EDGES = {
  int16 = { -32768, -1, 0, 1, 32767 },
  uint16 = { 0, 1, 31, 65535 },
  int32 = { -1 << 31, -1, 0, 7, (1 << 31) - 1 },
  uint32 = { 0, 1 << 31, (1 << 32) - 1 },
}

local PAIRS = { { "int16", "int16" }, { "uint16", "uint16" }, { "int32", "int16" }, { "uint32", "int32" } }

local k = 0
local function mix(a, b)
  local total, last = 0, k
  for step = a, a + 2 do
    total, last = total + step * b, last + k
  end
  for step = 2, b % -4, -1 do
    total = total ~ step + (step < 0 and 1 or 0)
  end
  local quotient = b ~= 0 and (a // b) * 3 + a % b or 5
  total = total * PRIME + (a + b) + (a - b) * 3
  total = total * PRIME + a * b * (a * a < b * b and 1 or -1)
  total = total * PRIME + (a & b) + (a | b) * 5 + (a ~ b) * 7
  total = total * PRIME + (a >> 3) + (b & 0xff) * (k + k + k + k + k + k + k + k + k)
  return (total * PRIME + quotient) * PRIME + last * 4
end

describe("narrow integers", function()
  it("give what the interpreter gives", function()
    local compiled = ca.vectorize(mix)
    for _, dtypes in ipairs(PAIRS) do
      local left, right = EDGES[dtypes[1]], EDGES[dtypes[2]]
      local column, row = ca.array(left, { dtype = dtypes[1] }):expand_dims(2), ca.array(right, { dtype = dtypes[2] })
      for _, captured in ipairs { SMALL, -SMALL - 1 } do
        k = captured
        local results = compiled(column, row):totable()
        for i, a in ipairs(left) do
          for j, b in ipairs(right) do
            support.same(mix(a, b), results[i][j], 0, ("mix(%d, %d)"):format(a, b))
          end
        end
      end
    end
  end)

  it("are not assumed of a captured integer that has grown", function()
    local scale = 1
    local eightfold = ca.vectorize(function(x)
      return x + (scale + scale) + (scale + scale) + scale * 4
    end)
    for _, value in ipairs { 1, SMALL, SMALL + 1, 1 << 31, -1 << 40, 2 } do
      scale = value
      support.same({ 1 + 8 * value }, eightfold(ca.array({ 1 }, { dtype = "int8" })))
    end
  end)

  it("are checked when they are stored, unless they surely fit", function()
    local from = ca.array({ 255 }, { dtype = "uint8" })
    local signed, unsigned = ca.zeros(1, { dtype = "int8" }), from - from
    support.fails("does not fit in 'signed'", function()
      ca.parallel(1, function(i)
        unsigned[i] = from[i]
        signed[i] = from[i]
      end)
    end)
    support.fails("does not fit in 'unsigned'", function()
      ca.parallel(1, function(i)
        unsigned[i] = from[i] + 1
      end)
    end)
    support.same({ 255 }, unsigned)
  end)

  it("do not let a wide index wrap into range", function()
    local a, index, empty = ca.range(1, 4), (1 << 32) + 2, ca.zeros(0)
    local function read(from)
      ca.parallel(1, function(i)
        a[i] = from[index]
      end)
    end
    support.fails("'from': 4294967298, with length 4", function()
      read(a:copy())
    end)
    index = 1
    support.fails("'from': 1, with length 0", function()
      read(empty)
    end)
    support.same({ 1, 2, 3, 4 }, a)
  end)
end)
