local ca = require "clarray"
local check = require "spec.sort.check"
local support = require "spec.support"

local same, fails = support.same, support.fails

describe("sort_by_key", function()
  it("moves values of every dtype with their keys, stably", function()
    local keys = ca.array({ 2, -1, 2, 0, -1 }, { dtype = "int16" })
    for _, dtype in ipairs(support.dtypes) do
      local values = check.keys(dtype, { 5 }, "random")
      local list = values:totable()
      local sorted, moved = ca.sort_by_key(keys, values)
      same({ -1, -1, 0, 2, 2 }, sorted)
      same({ list[2], list[5], list[4], list[1], list[3] }, moved)
      assert.equal(dtype, moved.dtype)
    end
  end)

  it("moves records, in either direction", function()
    local keys, records = ca.sort_by_key({ 1, 3, 1 }, { { 10, 11 }, { 30, 31 }, { 12, 13 } }, { descending = true })
    same({ 3, 1, 1 }, keys)
    same({ { 30, 31 }, { 10, 11 }, { 12, 13 } }, records)
  end)

  it("agrees with the host on long and complex keys", function()
    for dtype, length in pairs { float32 = 100003, complex64 = 300 } do
      local keys = check.keys(dtype, { length }, "special")
      local expected, places = check.expected(keys, true)
      local sorted, moved = keys:sort_by_key(ca.range(1, length), { descending = true })
      check.identical(expected, sorted, "keys")
      check.identical(places, moved, "values")
    end
  end)

  it("takes empty arrays", function()
    local keys, values = ca.sort_by_key(ca.zeros(0), ca.zeros { 0, 3 })
    assert.same({ { 0 }, { 0, 3 } }, { keys.shape, values.shape })
  end)

  it("refuses keys and values that do not match", function()
    fails("sort_by_key: values of shape {3} do not match keys of shape {2}", function()
      ca.sort_by_key({ 1, 2 }, { 1, 2, 3 })
    end)
    fails("the keys must be a vector, not of shape {1, 2}", function()
      ca.sort_by_key({ { 1, 2 } }, { 1 })
    end)
  end)
end)

describe("lexsort", function()
  it("lets the last key decide first", function()
    local first, last = { 9, 4, 0, 4, 0, 2, 1 }, { 1, 5, 1, 4, 3, 4, 4 }
    same({ 3, 1, 5, 7, 6, 4, 2 }, ca.lexsort { first, last })
    same({ 3, 1, 5, 7, 6, 4, 2 }, ca.array({ first, last }):lexsort())
    same({ 2, 4, 6, 7, 5, 1, 3 }, ca.lexsort({ first, last }, { descending = true }))
  end)

  it("agrees with one sort of the joined keys, along an axis", function()
    local joined = check.keys("int64", { 3, 2000 }, "random") & 0x30303
    local keys = support.list(3, function(k)
      return (joined >> 8 * (k - 1) & 3):astype(({ "uint8", "float32", "int64" })[k]):transpose()
    end)
    check.identical(select(2, check.expected(joined)), ca.lexsort(keys, { axis = 1 }):transpose(), "order")
  end)

  it("refuses what is not a list of keys of one shape", function()
    fails("lexsort: key 2 has shape {1}, but key 1 has {2}", function()
      ca.lexsort { { 1, 2 }, { 1 } }
    end)
    fails("at least one key", function()
      ca.lexsort {}
    end)
    fails("expected a list of keys", function()
      ca.lexsort(ca.zeros(3))
    end)
  end)
end)
