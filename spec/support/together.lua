local ca = require "clarray"
local support = require "spec.support"

-- Checks many element-wise cases with one program, since a build is what costs time.
-- `inputs` are lists of one length; each case is { name, function of arrays, function of elements }.
return function(dtype, inputs, cases, tolerance)
  local arrays = support.list(#inputs, function(i)
    return ca.array(support.list(#cases, function()
      return inputs[i]
    end), { dtype = dtype })
  end)
  local row = ca.array(support.list(#cases, function(number)
    return support.list(#inputs[1], function()
      return number
    end)
  end))
  local results
  for number, case in ipairs(cases) do
    local result = case[2](table.unpack(arrays))
    results = results and ca.where(row:eq(number), result, results) or result
  end
  for number, actual in ipairs(results:totable()) do
    local case = cases[number]
    local expected = support.list(#actual, function(i)
      return case[3](inputs[1][i], inputs[2] and inputs[2][i], i)
    end)
    support.same(expected, actual, tolerance, dtype .. " " .. case[1])
  end
end
