-- Checks matmul against three loops, on small whole numbers, whose sums are exact in any order.
local ca = require "clarray"
local support = require "spec.support"
local nested = require "spec.support.nested"

local reference = {}

-- The matrix of a broadcast stack that belongs at these indices of the result.
local function matrix_at(values, shape, at)
  for axis = 1, #shape - 2 do
    values = values[math.min(at[#at - #shape + axis], shape[axis])]
  end
  return values
end

-- The shapes have two axes or more. `result` is the expected shape.
function reference.product(a, a_shape, b, b_shape, result)
  return nested.build(result, function(at)
    local left, right, sum = matrix_at(a, a_shape, at), matrix_at(b, b_shape, at), 0
    for k, value in ipairs(left[at[#at - 1]]) do
      sum = sum + value * right[k][at[#at]]
    end
    return sum
  end)
end

function reference.check(a_shape, b_shape, result, dtype, engine)
  local a, b = nested.random(a_shape, -9, 9), nested.random(b_shape, -9, 9)
  local actual = ca.matmul(ca.array(a, { dtype = dtype }), ca.array(b, { dtype = dtype }), { engine = engine })
  local label = ("%s {%s}"):format(dtype, table.concat(result, ", "))
  support.same(reference.product(a, a_shape, b, b_shape, result), actual, 0, label)
end

return reference
