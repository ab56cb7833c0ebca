local ca = require "clarray"
local reference = require "spec.array.extend_reference"
local support = require "spec.support"

local SHAPES = { { 70 }, { 1, 37 }, { 19, 3 }, { 2, 5, 20 }, { 3, 2, 1, 4 } }

describe("extending an array", function()
  it("pads any of its axes by any width", function()
    math.randomseed(5)
    support.in_both_shapes(function()
      for _, mode in ipairs { "edge", "reflect", "symmetric", "wrap" } do
        for _, shape in ipairs(SHAPES) do
          for _ = 1, 3 do
            reference.check_pad(shape, support.list(#shape, function()
              local most = math.random(0, 1) * 24 // #shape
              return { math.random(0, most), math.random(0, most) }
            end), mode, "float32")
          end
        end
      end
    end)
  end)

  it("rolls any of its axes by any shift", function()
    math.randomseed(6)
    support.in_both_shapes(function()
      for _, dtype in ipairs { "uint8", "complex64" } do
        for _, shape in ipairs(SHAPES) do
          for _ = 1, 4 do
            reference.check_roll(shape, support.list(#shape, function()
              return math.random(0, 1) * math.random(-90, 90)
            end), dtype)
          end
        end
      end
    end)
  end)

  it("takes one launch for two axes, with the work that follows", function()
    local m = ca.array { { 1, 2 }, { 3, 4 } }
    assert.equal(1, support.counted(function()
      support.same({ { 8, 6 }, { 4, 2 } }, m:fftshift() * 2)
    end).launches)
  end)
end)
