local ca = require "clarray"
local support = require "spec.support"

it("signs and remainders by zero are right in the simulator too", function()
  local a = ca.array({ 0, 5, -3, 7, 1 }, { dtype = "int32" })
  support.same({ 0, 1, -1, 1, 1 }, a:sign())
  support.same({ 0, 0, 0, 0, 0 }, a % 0)
end)
