-- Checks reductions along every axis against loops over nested tables.
local ca = require "clarray"
local support = require "spec.support"
local nested = require "spec.support.nested"

local references = {
  sum = function(line)
    local total = 0
    for _, value in ipairs(line) do
      total = total + value
    end
    return total
  end,
  argmax = function(line)
    local best = 1
    for i, value in ipairs(line) do
      best = value > line[best] and i or best
    end
    return best
  end,
}

return function(shapes)
  math.randomseed(3)
  for _, shape in ipairs(shapes) do
    local values = nested.random(shape, -500, 500)
    local array = ca.array(values)
    for axis = 1, #shape do
      for name, reference in pairs(references) do
        local label = ("%s of {%s} along %d"):format(name, table.concat(shape, ", "), axis)
        support.same(nested.reduce(values, shape, axis, reference), array[name](array, { axis = axis }), 0, label)
      end
    end
  end
end
