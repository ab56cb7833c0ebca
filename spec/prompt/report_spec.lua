local ca = require "clarray"
local support = require "spec.support"
local folder = require "spec.support.folder"

describe("info", function()
  it("names the versions, the device and its profile", function()
    local text = ca.info()
    assert.matches("^clarray %d+%.%d+%.%d+ for Lua 5%.4", text)
    assert.is_truthy(text:find(("\n* %d. %s\n"):format(ca.device().index, ca.device().name), 1, true))
    assert.matches("\nprofile: .*group=%d+", text)
  end)

  it("still answers when no device opens", function()
    local output, ok = support.run_script("print(ca.info())", "CLARRAY_DEVICE=zebra")
    assert(ok, output)
    assert.matches("\nno device: .*zebra.*\nenvironment: .*CLARRAY_DEVICE=zebra", output)
  end)
end)

describe("a table from the library", function()
  it("prints its entries", function()
    local _ <close> = folder.enter()
    local a = ca.array { { 1, 2 } }
    assert.same({ "{1, 2}", "{}" }, { tostring(a.shape), tostring(ca.array(1).shape) })
    assert.matches("^{buffers_in_use = %d+, builds = %d+, ", tostring(ca.stats()))
    assert.is_truthy(tostring(ca.devices()):find(ca.device().name, 1, true))
    assert(ca.save("a.csv", a, { names = { "x", "y" } }) and ca.save("a.npz", { a = a }))
    assert.equal('{"x", "y"}', tostring(select(2, ca.load "a.csv")))
    assert.equal("{a = int64 array {1, 2}}", tostring(ca.load "a.npz"))
  end)
end)

describe("selftest", function()
  it("finds a wrong element and an error, and runs the other checks all the same", function()
    local where, bincount = ca.where, ca.bincount
    finally(function()
      ca.where, ca.bincount = where, bincount
    end)
    ca.where = function(...)
      local positions = where(...)
      positions[1000] = 0
      return positions
    end
    ca.bincount = function()
      error("the driver failed", 0)
    end
    local passed, report = ca.selftest()
    assert.is_false(passed)
    assert.matches("\nFAIL  where: element 1000 is 0, not %d+\nFAIL  bincount: the driver failed\nok ", report)
    local good, all = report:match "(%d+) of (%d+) checks passed$"
    assert.equal(2, all - good, report)
  end)
end)
