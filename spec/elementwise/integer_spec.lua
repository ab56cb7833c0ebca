local ca = require "clarray"
local support = require "spec.support"
local together = require "spec.support.together"

-- Lua's own 64-bit arithmetic is the reference, cut down to the dtype's width.
local function cases_for(bits, signed)
  local function wrap(value)
    local excess = 64 - bits
    return signed and (value << excess) // (1 << excess) or value << excess >> excess
  end
  local function less(a, b)
    return signed and a < b or not signed and math.ult(a, b)
  end
  local function quotient(a, b)
    if b == 0 or signed then
      return b == 0 and 0 or a // b
    elseif b < 0 then
      return less(a, b) and 0 or 1
    end
    local estimate = (a >> 1) // b << 1
    return less(a - estimate * b, b) and estimate or estimate + 1
  end
  local function shifted_right(a, b)
    b = (b < 0 or b > 63) and 64 or b
    return signed and a < 0 and ~(~a >> b) or a >> b
  end
  local function shared(name, fn)
    return { name, fn, function(a, b) return wrap(fn(a, b)) end }
  end
  return {
    shared("+", function(a, b) return a + b end),
    shared("-", function(a, b) return a - b end),
    shared("*", function(a, b) return a * b end),
    shared("unary", function(a, b) return -a ~ ~b end),
    shared("bits", function(a, b) return (a & b) + (a | 5) end),
    { "//", function(a, b) return a // b end, function(a, b) return wrap(quotient(a, b)) end },
    { "%", function(a, b) return a % b end, function(a, b) return b == 0 and 0 or a - quotient(a, b) * b end },
    { "<<", function(a, b) return a << b end, function(a, b) return b < 0 and 0 or wrap(a << b) end },
    { ">>", function(a, b) return a >> b end, shifted_right },
    { "minimum", ca.minimum, function(a, b) return less(a, b) and a or b end },
    { "maximum", ca.maximum, function(a, b) return less(a, b) and b or a end },
    { "abs", function(a) return a:abs() end, function(a) return less(a, 0) and wrap(-a) or a end },
    { "sign", function(a) return a:sign() end, function(a) return less(a, 0) and -1 or a == 0 and 0 or 1 end },
    { "le", ca.le, function(a, b) return less(b, a) and 0 or 1 end },
  }, wrap
end

describe("integer operators", function()
  for _, dtype in ipairs(support.integer_dtypes) do
    it("agree with Lua's on " .. dtype .. ", at the extremes too", function()
      local bits = tonumber(dtype:match "%d+")
      local cases, wrap = cases_for(bits, not dtype:find "^u")
      local edges, left, right = { 0, 1, -1, 3, 7, -7, 100, bits - 1, bits, 1 << bits - 1, (1 << bits - 1) - 1 }, {}, {}
      for _, a in ipairs(edges) do
        for _, b in ipairs(edges) do
          left[#left + 1], right[#right + 1] = wrap(a), wrap(b)
        end
      end
      -- Quotients at and beside whole numbers, of all the sizes that a CPU divides as floats.
      for size = 2, math.min(bits, 52) do
        for _, b in ipairs { 3, -49, (1 << size // 2) - 1, 1 - (1 << size - 1) } do
          for beside = -1, 1 do
            left[#left + 1], right[#right + 1] = wrap((1 << size) // b * b + beside), wrap(b)
          end
        end
      end
      together(dtype, { left, right }, cases)
    end)
  end

  for _, dtype in ipairs { "int8", "uint8", "int16" } do
    it("divide " .. dtype .. " by every byte, alone and among wider numbers", function()
      local least, scale = dtype == "uint8" and 0 or -128, dtype == "int16" and 255 or 1
      local _, wrap = cases_for(tonumber(dtype:match "%d+"), least < 0)
      local count = 256 * 256 + 37
      local left = support.list(count, function(i) return (least + i % 256) * scale end)
      local right = support.list(count, function(i) return least + i // 256 % 256 end)
      local expected = support.list(count, function(i) return right[i] == 0 and 0 or wrap(left[i] // right[i]) end)
      local a, b = ca.array(left, { dtype = dtype }), ca.array(right, { dtype = dtype })
      support.same(expected, a // b)
      support.same(expected, (a // b):astype "int32")
    end)
  end

  it("write no byte beyond a slice", function()
    local bytes = ca.array(support.list(400, function(i) return i % 251 end), { dtype = "uint8" })
    local target = ca.zeros(400, { dtype = "uint8" }):eval()
    target[{ { 4, 332 } }] = bytes[{ { 2, 330 } }] * 3 // 7
    local function expected(i)
      return (i < 4 or i > 332) and 0 or (i - 2) % 251 * 3 % 256 // 7
    end
    support.same(support.list(400, expected), target)
  end)

  it("are logical on bool", function()
    together("bool", { { false, false, true, true }, { false, true, false, true } }, {
      { "&", function(a, b) return a & b end, function(a, b) return a and b end },
      { "|", function(a, b) return a | b end, function(a, b) return a or b end },
      { "xor", function(a, b) return a ~ b end, function(a, b) return a ~= b end },
      { "not", function(a) return ~a end, function(a) return not a end },
      { "+", function(a, b) return a + b end, function(a, b) return a or b end },
      { "*", function(a, b) return a * b end, function(a, b) return a and b end },
    })
  end)

  it("give exact whole powers and quotients as floats", function()
    support.same({ 1, 27, 3125, 0.25, -8 }, ca.array { 0, 3, 5, 2, -2 } ^ { 0, 3, 5, -2, 3 })
    support.same({ 3.5, math.huge }, 7 / ca.array { 2, 0 })
  end)

  it("clip to limits, even ones that the dtype cannot hold", function()
    local bytes = ca.array({ 0, 9, 255 }, { dtype = "uint8" })
    support.same({ 2, 9, 10 }, bytes:clip(2, 10))
    support.same({ 0, 9, 255 }, bytes:clip(-5, 300))
    support.same({ 0, 8.5, 8.5 }, bytes:clip(nil, 8.5))
  end)
end)
