local ca = require "clarray"
local support = require "spec.support"
local extending = require "spec.array.extend_reference"
local nested = require "spec.support.nested"

describe("fused loads and writes", function()
  it("stay inside their buffers for every kind of view", function()
    for _, shape in ipairs { { 1, 1 }, { 3, 5 }, { 4, 8 }, { 67, 18 } } do
      local values = nested.random(shape, 1, 99)
      local m = ca.array(values, { dtype = "complex64" })
      local target = ca.zeros({ shape[2], shape[1] }, { dtype = "complex64" })
      target:flip(1)[{}] = m:transpose() + m:flip():transpose() * m[{ {}, 1 }] + m[1]:expand_dims(2)
      support.same(nested.build(target.shape, function(at)
        local row, column = at[2], shape[2] + 1 - at[1]
        return values[row][column] + values[shape[1] + 1 - row][at[1]] * values[row][1] + values[1][column]
      end), target)
    end
  end)

  it("stay inside them while padding and rolling", function()
    support.in_both_shapes(function()
      extending.check_pad({ 3, 21 }, { { 1, 4 }, { 2, 0 } }, "reflect", "float32")
      extending.check_roll({ 35 }, { 3 }, "float32")
    end)
  end)
end)
