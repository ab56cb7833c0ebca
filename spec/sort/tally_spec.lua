local ca = require "clarray"
local check = require "spec.sort.check"
local support = require "spec.support"

local LENGTH, TALLY_LAUNCHES = (1 << 19) + 7, 3

-- Checks the sort, and returns whether counting alone did it.
local function is_counted(keys, descending)
  local expected, sorted = check.expected(keys:eval(), descending), keys:sort { descending = descending }
  local launches = support.counted(function()
    sorted:eval()
  end).launches
  check.identical(expected, sorted, "sort")
  return launches == TALLY_LAUNCHES * keys.size // LENGTH
end

local function on_a_cpu(name, test)
  it(name, function()
    support.tuned({ cpu_shaped = true }, test)
  end)
end

describe("a long row of few distinct keys", function()
  on_a_cpu("is sorted by counting", function()
    local constant = check.keys("float32", { LENGTH }, "constant")
    assert.is_true(is_counted(constant))
    constant[{ { 256, -1, 1001 } }] = 3
    assert.is_true(is_counted(constant))
    assert.is_true(is_counted(check.keys("float32", { 2, LENGTH }, "few"), true))
    assert.is_true(is_counted(check.keys("int8", { LENGTH }, "random"), true))
  end)

  on_a_cpu("is counted up to 1024 keys, even if no span has them all", function()
    local places = ca.range(0, LENGTH - 1)
    assert.is_true(is_counted(places * 1024 // LENGTH * -(1 << 40)))
    assert.is_false(is_counted(places * 1025 // LENGTH * -(1 << 40)))
    assert.is_true(is_counted(places % 1000 * 7919, true))
    assert.is_false(is_counted(places % 1100))
  end)

  on_a_cpu("keeps zeros and NaNs of both signs in their order", function()
    for _, special in ipairs { 0.0, 0 / 0 } do
      local keys = (check.keys("float32", { LENGTH }, "few") + 0.5):eval()
      keys[{ { 1, -1, 1001 } }] = -special
      assert.is_true(is_counted(keys))
      keys[LENGTH // 2] = special
      assert.is_false(is_counted(keys))
    end
  end)

  on_a_cpu("may lie between rows of many", function()
    local keys = check.keys("float32", { 3, LENGTH }, "skewed")
    keys[2] = 1.5
    assert.is_false(is_counted(keys))
  end)
end)
