local ca = require "clarray"
local checks = require "spec.select.checks"
local support = require "spec.support"
local same, fails = support.same, support.fails
local nan = 0 / 0

before_each(function()
  math.randomseed(7)
end)

describe("searchsorted", function()
  it("agrees with a linear search on both sides, at every length", function()
    for length = 0, 40 do
      local sorted, values = checks.numbers(length, 1, 20), checks.numbers(50, 0, 21)
      table.sort(sorted)
      for side, tie in pairs { left = 0, right = 1 } do
        local expected = support.list(#values, function(i)
          local place = 1
          while place <= length and sorted[place] < values[i] + tie do
            place = place + 1
          end
          return place
        end)
        same(expected, ca.array(sorted, { dtype = "int64" }):searchsorted(values, { side = side }))
      end
    end
  end)

  it("puts NaN last, promotes, and takes views and scalars", function()
    local sorted = ca.array { nan, 3, 0, -1 / 0 }:flip()
    same({ { 4, 2 }, { 4, 1 } }, sorted:searchsorted { { nan, -0.0 }, { 1 / 0, -1 / 0 } })
    same({ 5, 3 }, sorted:searchsorted({ nan, -0.0 }, { side = "right" }))
    assert.equal(3, ca.searchsorted({ 1, 2, 3 }, 2.5))
    same({ 2 }, ca.searchsorted({ ca.complex(1, 1), ca.complex(1, 3) }, { ca.complex(1, 2) }))
    fails("must be a vector, not of shape {1, 1}", function()
      ca.searchsorted({ { 1 } }, 1)
    end)
  end)
end)

describe("bincount and histogram", function()
  it("are right for few and many bins", function()
    checks.around({ 16, 16384, 70000 }, function(size)
      checks.counting(size, 5)
    end)
    checks.around({ 2048, 12224 }, function(bins)
      checks.counting(50000, bins)
    end)
  end)

  it("bincount starts with the zeros", function()
    same({ 1, 2, 0, 1 }, ca.bincount { 0, 1, 3, 1 })
    same({ 1, 2 }, ca.bincount { true, false, true })
    same({ 0, 0 }, ca.bincount({}, { minlength = 2 }))
    same({}, ca.bincount {})
  end)

  it("histogram closes the last bin, and leaves out what is beyond the edges", function()
    local counts, edges = ca.histogram({ 1, 2, 2, 3, 5 }, { bins = 4 })
    same({ 1, 2, 1, 1 }, counts)
    same({ 1, 2, 3, 4, 5 }, edges)
    assert.equal("int64", counts.dtype)
    same({ 1, 0, 3 }, ca.histogram({ -1, 0, 1, 50, 100, 101, nan, 1 / 0 }, { bins = { 0, 1, 1, 100 } }))
    same({ 1, 2 }, ca.histogram({ -128, 0, 127 }, { bins = { -128, 0, 127 } }))
    same({ 6.5, 7, 7.5 }, select(2, ca.histogram({ 7 }, { bins = 2 })))
    same({ 0, 0 }, ca.histogram({}, { bins = 2 }))
  end)

  it("histogram puts every edge in the bin that it opens", function()
    local options = { bins = 997, range = { -0.3, 1.7 } }
    local _, edges = ca.zeros(1, { dtype = "float32" }):histogram(options)
    local expected = checks.numbers(997, 1, 1)
    expected[997] = 2
    same(expected, edges:histogram(options))
  end)

  it("histogram weighs and normalises", function()
    same({ 0.5, 6 }, ca.histogram({ 0, 1, 3 }, { bins = { 0, 1, 3 }, weights = { 0.5, 2, 4 } }))
    same({ 0.5, 0.25 }, ca.histogram({ 0, 0, 1, 3 }, { bins = { 0, 1, 3 }, density = true }))
  end)

  it("refuse what they cannot count", function()
    local cases = {
      ["bincount: counts integers from 0, and the array holds -2"] = { ca.bincount, { 1, -2 } },
      ["bincount: counts integers, not float"] = { ca.bincount, { 1.5 } },
      ["needs too many bins"] = { ca.bincount, { 1 << 50 } },
      ["weights of shape {1} must have the shape {2}"] = { ca.bincount, { 1, 2 }, { weights = { 1 } } },
      ["give a range"] = { ca.histogram, { 1, nan } },
      ["must be finite and rising"] = { ca.histogram, { 1 }, { range = { 2, 1 } } },
      ["in rising order"] = { ca.histogram, { 1 }, { bins = { 2, 1 } } },
      ["bins must be at least 1"] = { ca.histogram, { 1 }, { bins = 0 } },
    }
    for text, call in pairs(cases) do
      fails(text, function()
        call[1](call[2], call[3])
      end)
    end
  end)
end)

describe("reduce_by_key", function()
  it("combines each run of equal neighbours", function()
    for op, expected in pairs { sum = { 5, 4, 6 }, prod = { 6, 4, 5 }, min = { 2, 4, 1 }, max = { 3, 4, 5 } } do
      local keys, totals = ca.reduce_by_key({ nan, nan, 7, nan, nan }, { 2, 3, 4, 5, 1 }, { op = op })
      same({ nan, 7, nan }, keys)
      same(expected, totals)
    end
    same({}, select(2, ca.reduce_by_key({}, {})))
    same({ 9 }, select(2, ca.reduce_by_key({ 1 }, { 9 })))
    fails("must have one row for each of the 2 keys", function()
      ca.reduce_by_key({ 1, 2 }, { 1 })
    end)
  end)

  it("takes runs of any length, and rows", function()
    checks.runs({ 1, 127, 128, 129, 63, 8191, 8192, 1, 20000, 64 }, 1)
    checks.runs({ 300, 2, 9000 }, 3)
  end)
end)

describe("unique", function()
  it("gives values, counts, inverse and first places", function()
    local values, counts, inverse, index =
      ca.unique({ { 3, nan, 1 }, { 3, 0, nan } }, { counts = true, inverse = true, index = true })
    same({ 0, 1, 3, nan }, values)
    same({ 1, 1, 2, 2 }, counts)
    same({ { 3, 4, 2 }, { 3, 1, 4 } }, inverse)
    same({ 5, 3, 1, 2 }, index)
    same({ false, true }, ca.unique { true, false, true })
    for _, result in ipairs { ca.unique({}, { counts = true, inverse = true }) } do
      same({}, result)
    end
  end)

  it("agrees with a Lua set", function()
    local numbers, seen, expected = checks.numbers(100000, -30000, 30000), {}, {}
    for _, number in ipairs(numbers) do
      seen[number] = true
    end
    for number = -30000, 30000 do
      expected[#expected + 1] = seen[number] and number or nil
    end
    local values, inverse = ca.unique(numbers, { inverse = true })
    same(expected, values)
    same(numbers, values[inverse])
  end)
end)
