local ca = require "clarray"
local support = require "spec.support"
local same, counted = support.same, support.counted

local function expression(a, b)
  return ((a + b) / (a / b)) * ((a - b) / (a * b)) - ((b - a) * (b + a)) * ((b - a) / (b * a))
end

local function random_list(count)
  return support.list(count, function()
    return math.random() + 0.5
  end)
end

describe("fusion", function()
  it("runs a long expression as one launch with no temporary, and rounds as Lua does", function()
    local left, right = random_list(50001), random_list(50001)
    local a, b, result = ca.array(left), ca.array(right), nil
    local cost = counted(function()
      result = expression(a, b):eval()
    end)
    assert.equal(1, cost.launches)
    assert.is_true(cost.bytes_peak <= 1.15 * 8 * #left)
    same(support.list(#left, function(i) return expression(left[i], right[i]) end), result)
  end)

  it("changes no value", function()
    local a = ca.array(random_list(1003), { dtype = "float32" })
    local function formula()
      return ((a * a + 0.1):sqrt() / a):exp():totable()
    end
    local fused = formula()
    support.tuned({ fuse = false }, function()
      assert.equal(5, counted(function() same(fused, formula()) end).launches)
    end)
  end)

  it("builds one program for a loop whose scalar and length change", function()
    assert.equal(1, counted(function()
      for i = 1, 20 do
        same(i * 2.5 - i, (ca.array(support.list(i, function() return 2.5 end)) * i - i)[i])
      end
    end).programs)
  end)

  it("fuses into a reduction's load and out of its store", function()
    local m = ca.array { { 1.0, 2 }, { 3, 4 } }
    assert.equal(1, counted(function()
      same({ 1 + math.sqrt(5), 6 }, (m * m):sum { axis = 2 }:sqrt() + 1)
    end).launches)
  end)

  it("computes a costly node once for its several readers", function()
    local total = ca.array { { 1.0, 2 }, { 3, 4 } }:sum { axis = 2 }
    local doubled, negated = total * 2, -total
    same({ 6, 14 }, doubled)
    assert.equal(0, counted(function() total:eval() end).launches)
    same({ -3, -7 }, negated)
  end)

  it("keeps a costly node that is used again, and recomputes a cheap one", function()
    local a = ca.array { 0.0, 0.0 }
    local costly, cheap = a:exp(), a + 1
    for _ = 1, 2 do
      assert.same({ 2, 2 }, { costly:sum(), cheap:sum() })
    end
    assert.equal(0, counted(function() costly:eval() end).launches)
    assert.equal(1, counted(function() cheap:eval() end).launches)
  end)

  it("cuts graphs that are too deep or too wide, with few programs", function()
    local x = ca.array { 0, 1 }
    assert.is_true(counted(function()
      for _ = 1, 20000 do
        x = x + 1
      end
      same({ 20000, 20001 }, x)
    end).programs <= 6)
    local layer = support.list(256, function(i) return ca.array { i } end)
    while #layer > 1 do
      layer = support.list(#layer // 2, function(i) return layer[2 * i - 1] + layer[2 * i] end)
    end
    same({ 256 * 257 // 2 }, layer[1])
  end)

  it("takes a shared node once, however many paths lead to it", function()
    local x = ca.array { 1 }
    for _ = 1, 60 do
      x = x + x
    end
    assert.equal(1, counted(function() same({ 1 << 60 }, x) end).launches)
  end)

  it("bounds a chain of algorithms", function()
    local x = ca.array { 1 }
    for _ = 1, 3000 do
      x = x:sum { keepdims = true }
    end
    same({ 1 }, x)
  end)

  it("reads three strided operands of eight axes", function()
    local shape = { 2, 2, 2, 2, 2, 2, 2, 2 }
    local a = ca.range(0, 255):reshape(shape):eval():transpose()
    local picked = ca.where(a, a:flip(1), a:flip(8)):flatten()
    assert.same({ 128, 129, 254 }, { picked[1], picked[2], picked[256] })
  end)
end)

describe("laziness", function()
  it("gives pending arrays the values from before a write", function()
    for _, length in ipairs { 4, 100000 } do
      local a = ca.range(1, length):eval()
      local head, whole = a[{ { 1, 2 } }] + 1, length == 4 and a + 1
      a[1] = 100
      local later = a + 1
      a[{}] = 0
      same({ 2, 3 }, head)
      assert.same({ 101, 0 }, { later[1], a[1] })
      assert.equal(length == 4 and 2, whole and whole[1])
    end
  end)

  it("writes into a pending array and its views, and not into what it came from", function()
    local a = ca.array { { 1, 2 }, { 3, 4 } }
    local b = a + 1
    local row, c = b[2], b + 1
    row[1] = 0
    same({ { { 1, 2 }, { 3, 4 } }, { { 2, 3 }, { 0, 5 } }, { { 3, 4 }, { 5, 6 } } }, ca.stack { a, b, c })
  end)

  it("updates an array from itself", function()
    local m = ca.array { { 1, 2 }, { 3, 4 } }
    m[{}] = m:transpose() + m
    m[2] = m:sum { axis = 1 }
    same({ { 2, 5 }, { 7, 13 } }, m)
  end)

  it("replaces all of an array in one pass, for its views too", function()
    local a = ca.range(1, 100000):eval()
    local tail, before = a[{ { -2, -1 } }], a + 0
    local growth = counted(function()
      a[{}] = a * 2
    end)
    assert.same({ 1, true }, { growth.launches, growth.bytes_peak < 1.1 * 800000 })
    same({ 199998, 200000 }, tail)
    assert.equal(100000, before[-1])
    local pending, mask = a - 1, a:gt(2):eval()
    assert.equal(1, counted(function()
      pending[mask] = 0
    end).launches)
    assert.equal(1, pending:sum())
  end)

  it("never stores a huge pending reader because of a write", function()
    local a = ca.ones(300000):eval()
    local huge = ca.outer(a, a)
    a[1] = 2
    assert.equal(300000 * 300000, huge.size)
    assert.equal(300001, a:sum())
  end)
end)
