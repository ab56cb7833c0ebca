local ca = require "clarray"
local check = require "spec.sort.check"
local support = require "spec.support"

local function under(settings, fn)
  settings.cpu_shaped, settings.local_bytes = false, 16384
  settings.compute_units = settings.compute_units or 1
  support.tuned(settings, fn)
end

describe("under a race detector", function()
  it("a few elements are placed by counting", function()
    under({ group = 64, compute_units = 32 }, function()
      check.sorts("float32", { 2, 203 }, "special", true)
      check.sorts("int64", { 301 }, "few")
    end)
  end)

  it("rows are sorted in local memory", function()
    under({ group = 64 }, function()
      check.sorts("float32", { 3, 300 }, "special")
      check.sorts("int64", { 21, 5 }, "few", true)
      check.sorts("uint8", { 2048 }, "random", false, { "sort" })
    end)
  end)

  it("long rows are sorted without waiting for other groups", function()
    under({ group = 32, forward_progress = false }, function()
      check.sorts("float32", { 2, 1100 }, "special", true, { "sort" })
      check.sorts("uint8", { 5000 }, "random", false, { "argsort" })
    end)
  end)

  it("long rows are sorted by looking back", function()
    under({ group = 64, forward_progress = true }, function()
      check.sorts("int16", { 2, 2100 }, "random", false, { "sort" })
    end)
  end)

  it("very long rows are dealt by a sample's splitters", function()
    under({ group = 32 }, function()
      local keys = check.keys("float64", { 32800 }, "skewed")
      keys[{ { 1, -1, 1000 } }] = -0.0
      check.identical(check.expected(keys), keys:sort(), "sorted")
    end)
  end)

  it("few distinct keys are counted when shaped for a CPU", function()
    support.tuned({ cpu_shaped = true }, function()
      check.sorts("int8", { (1 << 19) + 7 }, "few", false, { "sort" })
    end)
  end)

  it("ranks and leaders are found", function()
    under({ group = 32 }, function()
      local keys = check.keys("int16", { 33001 }, "random")
      local sorted = check.expected(keys)
      assert.equal(sorted[16501], keys:median())
      local row = keys[{ { 1, 4100 } }]
      local top, places = check.expected(row, true)
      local values, found = ca.topk(row, 2)
      check.identical(top[{ { 1, 2 } }], values, "values")
      check.identical(places[{ { 1, 2 } }], found, "places")
    end)
  end)
end)
