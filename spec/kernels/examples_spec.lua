local support = require "spec.support"

local function output_of(name)
  local output, ok = support.run_script(("dofile 'examples/%s.lua'"):format(name))
  assert(ok, output)
  return output
end

describe("the examples of compiled functions", function()
  it("find the Mandelbrot set's area, which is 1.507 in the limit", function()
    assert.near(1.52, tonumber(output_of("mandelbrot"):match "steps: (%S+)"), 0.015)
  end)

  it("keep the energy of a cloud of stars as it falls together", function()
    local kinetic, total = output_of("nbody"):match "\n 1.0 +(%S+) +%S+ +(%S+)"
    assert.is_true(tonumber(kinetic) > 0.005)
    -- A normal cloud of unit mass and width starts at -1 / (2 sqrt(pi)).
    assert.near(-0.5 / math.sqrt(math.pi), tonumber(total), 0.01)
  end)

  it("reach the R-pentomino's known population", function()
    assert.matches("116 cells live after 1103 generations", output_of "life")
  end)
end)
