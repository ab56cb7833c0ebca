-- The samplers under Oclgrind, which checks every access to their private arrays.
local ca = require "clarray"
local philox = require "spec.random.philox"
local support = require "spec.support"

it("draws stay inside their blocks, aligned or not", function()
  local words = philox(7, 0, 0, 57)
  support.in_both_shapes(function()
    support.same(words, ca.random.generator(7):bits(57))
    local rows = ca.random.generator(7):gamma({ 3, 19 }, { shape = 0.5 }):totable()
    support.same(support.list(3, function(row)
      return math.max(table.unpack(rows[row]))
    end), ca.random.generator(7):gamma({ 3, 19 }, { shape = 0.5 }):max { axis = 2 })
  end)
end)
