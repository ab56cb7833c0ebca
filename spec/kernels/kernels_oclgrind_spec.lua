local ca = require "clarray"
local support = require "spec.support"

describe("compiled functions under Oclgrind", function()
  it("stay inside their arrays", function()
    local a, shift = ca.zeros({ 3, 5 }, { dtype = "int32" }), 0
    local function fill(i, j)
      a[i][j + shift] = 10 * i + j
    end
    ca.parallel(a.shape, fill)
    local digits = ca.vectorize(function(n)
      local sum = 0
      while n ~= 0 do
        sum, n = sum + n % 10, n // 10
      end
      return sum
    end)
    support.same({ { 2, 3, 4, 5, 6 }, { 3, 4, 5, 6, 7 }, { 4, 5, 6, 7, 8 } }, digits(a))
    shift = 5
    support.fails("out of range for axis 2 of 'a'", function()
      ca.parallel({ 1, 1 }, fill)
    end)
  end)

  it("merge without races, whatever the comparator answers", function()
    local order = ca.range(1, 150):argsort {
      less = function(x, y)
        return (x * 31 + y * 17) % 5 < 2
      end,
    }:totable()
    table.sort(order)
    support.same(support.list(150, math.floor), order)
  end)
end)
