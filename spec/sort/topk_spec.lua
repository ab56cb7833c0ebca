local ca = require "clarray"
local check = require "spec.sort.check"
local support = require "spec.support"

local same, fails = support.same, support.fails

local function agrees(dtype, shape, pattern, largest, ks)
  local keys = check.keys(dtype, shape, pattern)
  local sorted, order = check.expected(keys, largest)
  for _, k in ipairs(ks) do
    local values, places = ca.topk(keys, k, { largest = largest })
    local label = ("top %d of %s keys"):format(k, pattern)
    check.identical(order[{ {}, { 1, k } }], places, label)
    check.identical(sorted[{ {}, { 1, k } }], values, label)
  end
end

describe("topk", function()
  it("gives the largest by default, the earlier of equals first, and NaN last", function()
    local values, places = ca.topk(ca.array({ 1, 7, 0 / 0, 7, 3 }, { dtype = "float32" }), 3)
    same({ 7, 7, 3 }, values)
    same({ 2, 4, 5 }, places)
  end)

  it("is the start of a stable sort, for any k", function()
    for p, pattern in ipairs(check.patterns) do
      agrees("float32", { 1, 131072 + p % 3 }, pattern, p % 2 == 0, { 1, 100, 2048, 2049, 131072 })
    end
    agrees("float32", { 3, 20011 }, "special", true, { 7, 300 })
    agrees("float32", { 2200, 1001 }, "special", true, { 3 })
  end)

  it("works for other dtypes", function()
    for _, dtype in ipairs { "bool", "int64", "complex64" } do
      agrees(dtype, { 1, 9000 }, "special", true, { 20 })
    end
  end)

  it("tells an infinity from the NaNs before it", function()
    local a = ca.full(10000, 0 / 0, { dtype = "float32" })
    a[7000] = -math.huge
    same({ 7000, 1 }, select(2, a:topk(2)))
  end)

  it("works along any axis", function()
    local values, places = ca.topk({ { 1, 9 }, { 5, 2 }, { 3, 4 } }, 2, { axis = 1, largest = false })
    same({ { 1, 2 }, { 3, 4 } }, values)
    same({ { 1, 2 }, { 3, 3 } }, places)
  end)

  it("may give nothing", function()
    assert.same({ 2, 0 }, ca.topk(ca.zeros { 2, 5 }, 0):eval().shape)
    assert.same({ 0 }, ca.topk(ca.zeros(0), 0):eval().shape)
    assert.same({ 0, 3 }, ca.topk(ca.zeros { 0, 9001 }, 3):eval().shape)
  end)

  it("refuses a k that the axis cannot give", function()
    fails("topk: k must be from 0 to the axis's length, 3, not 4", function()
      ca.topk({ 1, 2, 3 }, 4)
    end)
    fails("k must be", function()
      ca.topk({ 1, 2, 3 }, 1.5)
    end)
  end)
end)
