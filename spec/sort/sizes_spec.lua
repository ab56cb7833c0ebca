local ca = require "clarray"
require "spec.support"
local check = require "spec.sort.check"

-- Every tile, block and threshold of the methods is a power of two, or on a GPU, a radix tile.
local function lengths_around(...)
  local lengths = {}
  for _, length in ipairs { ... } do
    table.move({ length - 1, length, length + 1 }, 1, 3, #lengths + 1, lengths)
  end
  return lengths
end

describe("rows", function()
  it("of every length around a boundary are sorted stably", function()
    for _, length in ipairs(lengths_around(4, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 1 << 15, 1 << 16)) do
      check.sorts("float32", { length }, length % 2 == 0 and "special" or "random", length % 2 == 0)
      check.sorts("float32", { 3 + 9000 // length, length }, "special", length % 2 == 1)
    end
  end)

  it("around a GPU's radix tiles are sorted stably", function()
    for _, length in ipairs(lengths_around(4608, 9216, 2 * 9216, 5 * 9216)) do
      check.sorts("float32", { 2, length }, "special")
    end
  end)

  it("are sorted stably however many there are", function()
    for _, shape in ipairs { { 1000, 1 }, { 5001, 3 }, { 777, 33 }, { 300, 1000 }, { 9, 70000 }, { 3, 70000 } } do
      check.sorts("float32", shape, "special")
    end
  end)
end)

describe("many short rows", function()
  it("of wide and narrow keys are sorted stably", function()
    check.sorts("int64", { 70, 301 }, "few", true)
    check.sorts("int16", { 70, 301 }, "special")
  end)
end)

describe("long vectors", function()
  for _, dtype in ipairs { "float32", "int64", "int16", ca.device().fp64 and "float64" or nil } do
    it("of " .. dtype .. " are sorted stably whatever their distribution", function()
      for p, pattern in ipairs(check.patterns) do
        check.sorts(dtype, { 300001 }, pattern, p % 2 == 0)
      end
    end)
  end
end)
