local check = require "spec.sort.check"
local support = require "spec.support"

describe("short vectors", function()
  for _, dtype in ipairs(support.dtypes) do
    it("of " .. dtype .. " are sorted stably in both directions", function()
      for _, length in ipairs { 1, 2, 8, 33, 1500 } do
        for _, pattern in ipairs(check.patterns) do
          check.sorts(dtype, { length }, pattern, false)
          check.sorts(dtype, { length }, pattern, true)
        end
      end
    end)
  end
end)
