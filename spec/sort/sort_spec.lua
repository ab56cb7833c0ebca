local ca = require "clarray"
local check = require "spec.sort.check"
local support = require "spec.support"

local same, fails = support.same, support.fails
local nan = 0 / 0

local function signs(array)
  return support.list(#array, function(i)
    return string.pack(">d", array[i]):byte() >= 128 and "-" or "+"
  end)
end

describe("sort and argsort", function()
  it("put NaN of either sign last, in both directions", function()
    for _, missing in ipairs { nan, -nan } do
      local a = ca.array({ 0.77, 0.0, missing, 0.5 }, { dtype = "float32" })
      same({ 0, 0.5, 0.77, nan }, a:sort(), 1e-7)
      same({ 0.77, 0.5, 0, nan }, a:sort { descending = true }, 1e-7)
      same({ 2, 4, 1, 3 }, a:argsort())
      same({ 1, 4, 2, 3 }, a:argsort { descending = true })
    end
  end)

  it("keep zeros in their order, with their signs", function()
    local a = ca.array({ 0.0, 1, -0.0, -1, -0.0, 0.0 }, { dtype = "float32" })
    assert.same({ "-", "+", "-", "-", "+", "+" }, signs(a:sort()))
    assert.same({ "+", "+", "-", "-", "+", "-" }, signs(a:sort { descending = true }))
  end)

  it("neither lose nor repeat elements of short integer vectors", function()
    local shorts = ca.array({ -4, 152, -94, 963, 31002, -456, 0, -2113 }, { dtype = "int16" })
    same({ -2113, -456, -94, -4, 0, 152, 963, 31002 }, shorts:sort())
    same({ 31002, 963, 152, 0, -4, -94, -456, -2113 }, shorts:sort { descending = true })
    same({ 0, 127, 128, 200, 255 }, ca.array({ 200, 127, 255, 0, 128 }, { dtype = "uint8" }):sort())
  end)

  it("order complex numbers by real part, then imaginary part, then NaNs as NumPy does", function()
    local z = ca.complex(
      ca.array({ nan, 1, 1, nan, 2, 0, 1 }, { dtype = "float32" }),
      ca.array({ nan, nan, 5, 3, -1, nan, 4 }, { dtype = "float32" })
    )
    same({ 7, 3, 5, 6, 2, 4, 1 }, z:argsort())
    same({ 5, 3, 7, 2, 6, 4, 1 }, z:argsort { descending = true })
  end)

  it("order complex numbers with zeros, infinities and NaNs stably in either precision", function()
    local parts = { -math.huge, -1, -0.0, 0.0, 2 ^ -140, 1, math.huge, nan }
    local re = support.list(300, function() return parts[math.random(#parts)] end)
    local im = support.list(300, function() return parts[math.random(#parts)] end)
    for _, sign in ipairs { 1, -1 } do
      local function key(i)
        local lost_re, lost_im = re[i] ~= re[i], im[i] ~= im[i]
        local class = (lost_re and 2 or 0) + (lost_im and 1 or 0)
        return { class, lost_re and 0 or sign * re[i], lost_im and 0 or sign * im[i], i }
      end
      local expected = support.list(300, function(i) return i end)
      table.sort(expected, function(i, j)
        local a, b, at = key(i), key(j), 1
        while at < 4 and a[at] == b[at] do
          at = at + 1
        end
        return a[at] < b[at]
      end)
      for _, dtype in ipairs(support.real_dtypes) do
        local z = ca.complex(ca.array(re, { dtype = dtype }), ca.array(im, { dtype = dtype }))
        same(expected, z:argsort { descending = sign < 0 })
      end
    end
  end)

  it("work along any axis of any view", function()
    local cube = check.keys("float32", { 6, 9, 20 }, "special")
    for _, view in ipairs { cube[1]:broadcast_to { 2, 9, 20 }, cube[{ { 6, 1, -2 }, { 2, 8 }, { 1, 20, 3 } }] } do
      for axis, order in ipairs { { 3, 2, 1 }, { 1, 3, 2 }, { 1, 2, 3 } } do
        local values, places = check.expected(view:transpose(order), axis == 2)
        local options = { axis = axis, descending = axis == 2 }
        check.identical(values, view:sort(options):transpose(order), "sort along " .. axis)
        check.identical(places, view:argsort(options):transpose(order), "argsort along " .. axis)
      end
    end
  end)

  it("sort the columns of a large matrix", function()
    local matrix = check.keys("float32", { 700, 130 }, "random")
    check.identical(check.expected(matrix:transpose()), matrix:sort({ axis = 1 }):transpose(), "columns")
  end)

  it("take tables and empty arrays", function()
    same({ 1, 2, 3 }, ca.sort { 3, 1, 2 })
    for _, shape in ipairs { { 0 }, { 3, 0 }, { 0, 3 } } do
      for _, dtype in ipairs { "float32", "complex64" } do
        local empty = ca.zeros(shape, { dtype = dtype })
        check.identical(empty, empty:sort(), "sort")
        check.identical(ca.zeros(shape, { dtype = "int64" }), empty:argsort { axis = 1 }, "argsort")
      end
    end
  end)

  it("leave their input alone, and do not see later writes to it", function()
    local a = ca.array { 3, 1, 2 }
    local sorted = a:sort()
    a[1] = 0
    same({ 1, 2, 3 }, sorted)
    same({ 0, 1, 2 }, a)
  end)

  it("sort a small array in one launch, with the work before and after", function()
    local a = check.keys("float32", { 1000 }, "random")
    local expected, result = (check.expected(a:abs()) * 2):eval(), a:abs():sort() * 2
    assert.equal(1, support.counted(function()
      result:eval()
    end).launches)
    check.identical(expected, result, "fused")
  end)

  it("fuse into a long sort whose result is narrower or wider than its keys", function()
    local a = check.keys("float32", { 90000 }, "random")
    local expected = check.expected(-a)
    check.identical(expected:gt(3), (-a):sort():gt(3), "narrower")
    check.identical(expected + a, (-a):sort() + a, "as wide")
  end)

  it("see the same numbers in each reading of a pending draw", function()
    local function draw()
      return ca.random.generator(5):normal(200001, { dtype = "float32" })
    end
    check.identical(check.expected(draw()), draw():sort(), "draw")
  end)

  it("build nothing new for a new length or direction", function()
    check.sorts("float32", { 500 }, "random")
    check.sorts("float32", { 80000 }, "random")
    assert.equal(0, support.counted(function()
      check.sorts("float32", { 777 }, "random", true)
      check.sorts("float32", { 123456 }, "random", true)
    end).programs)
  end)

  it("need one copy of the keys beside the result", function()
    local a = check.keys("float32", { 1 << 22 }, "random")
    local peak = support.counted(function()
      a:sort():eval()
    end).bytes_peak
    assert.is_true(peak <= 2.2 * 4 * #a, peak)
  end)

  it("give exact places beyond 2^24", function()
    local n = (1 << 24) + 5
    local order = (ca.range(n, 1, -1):astype "int32"):argsort()
    assert.is_true(order:eq(ca.range(n, 1, -1)):all())
  end)

  it("refuse bad arguments when they are called", function()
    fails("sort: axis 3 is out of range for shape {4, 5}", function()
      ca.zeros({ 4, 5 }):sort { axis = 3 }
    end)
    fails("axis, descending", function()
      ca.argsort({ 1 }, { reverse = true })
    end)
    fails("sort: axis -1 is out of range for shape {}", function()
      ca.array(5):sort()
    end)
  end)
end)
