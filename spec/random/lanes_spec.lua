-- A draw's values do not depend on the kernel that it is fused into.
local ca = require "clarray"
local copy = require "spec.random.lanes"
local support = require "spec.support"

local SIZE = 701

local function check(draw, cases)
  local expected = draw(ca.random.generator(11)):totable()
  for _, case in ipairs(cases) do
    support.tuned({ cpu_shaped = case.cpu }, function()
      local values = draw(ca.random.generator(11))
      local loaded = ca.zeros(SIZE, { dtype = values.dtype }):eval()
      copy(values, loaded, case.lanes, case.aligned)
      local label = ("%d lanes, aligned %s, CPU shape %s: "):format(case.lanes, case.aligned, case.cpu)
      support.same(expected, loaded, 0, label)
    end)
  end
end

describe("fused draws", function()
  it("are the same for every number of lanes, aligned or not, in both shapes", function()
    local cases = {}
    for _, lanes in ipairs { 1, 2, 4, 8, 16 } do
      for flags = 0, 3 do
        cases[#cases + 1] = { lanes = lanes, aligned = flags & 1 ~= 0, cpu = flags & 2 ~= 0 }
      end
    end
    check(function(rng)
      return rng:normal(SIZE, { dtype = "float32" }) + rng:normal(SIZE) + rng:integers(SIZE, { high = 9 })
    end, cases)
  end)

  it("do not depend on what their neighbours reject", function()
    local cases = {
      { lanes = 1, cpu = true }, { lanes = 16, cpu = true }, { lanes = 2, aligned = true, cpu = false },
      { lanes = 4, cpu = false },
    }
    local mixed = ca.linspace(0.2, 3, SIZE):eval()
    check(function(rng)
      return rng:beta(SIZE, { a = mixed, b = 1.5, dtype = "float32" })
        + rng:binomial(SIZE, { n = 60, p = mixed / 3.5 })
    end, cases)
  end)

  it("are the same with 64-bit indices, and in a reduction over odd rows", function()
    local function draw()
      return ca.random.generator(3):normal({ 19, 37 }, { dtype = "float32" })
    end
    local rows = draw():totable()
    support.tuned({ wide_index = true }, function()
      support.same(rows, draw())
    end)
    support.same(support.list(19, function(row)
      return math.max(table.unpack(rows[row]))
    end), draw():max { axis = 2 })
  end)

  it("read an array of parameters as it was at the call", function()
    local means = ca.array { 10.0, 20.0 }
    local values = ca.random.generator(3):normal(2, { mean = means, std = 0 })
    means[1] = 0
    support.same({ 10, 20 }, values)
  end)
end)
