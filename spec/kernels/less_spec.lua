local ca = require "clarray"
local support = require "spec.support"
local same, fails, list = support.same, support.fails, support.list

local function by_last_digit(x, y)
  return x % 10 < y % 10
end

local function stable_order(values, less)
  local order = list(#values, math.floor)
  table.sort(order, function(i, j)
    return less(values[i], values[j]) or not less(values[j], values[i]) and i < j
  end)
  return order
end

local function picked(values, order)
  return list(#order, function(i)
    return values[order[i]]
  end)
end

local function random_integers(count)
  math.randomseed(count)
  return list(count, function()
    return math.random(-30000, 30000)
  end)
end

describe("sorting with `less`", function()
  it("is stable, at every length", function()
    support.in_both_shapes(function()
      for _, length in ipairs { 0, 1, 2, 17, 100, 4097, 20001 } do
        local values = random_integers(length)
        local a, order = ca.array(values, { dtype = "int16" }), stable_order(values, by_last_digit)
        same(order, a:argsort { less = by_last_digit })
        same(picked(values, order), a:sort { less = by_last_digit })
      end
    end)
  end)

  it("is stable when descending, along any axis", function()
    local m = ca.array({ { 12, 7 }, { 5, 17 }, { 22, 8 } }, { dtype = "int16" })
    same({ { 5, 8 }, { 12, 7 }, { 22, 17 } }, m:sort { less = by_last_digit, axis = 1, descending = true })
  end)

  it("moves records by key, with a comparator that captures an array", function()
    local weights = ca.array({ 0.5, -2, 0.25 }, { dtype = "float32" })
    local function lighter(i, j)
      return math.abs(weights[i]) < math.abs(weights[j])
    end
    local keys, records = ca.sort_by_key({ 2, 1, 3, 1 }, { { 1, 2 }, { 3, 4 }, { 5, 6 }, { 7, 8 } }, { less = lighter })
    same({ 3, 1, 1, 2 }, keys)
    same({ { 5, 6 }, { 3, 4 }, { 7, 8 }, { 1, 2 } }, records)
    fails("out of range for 'weights': 4, with length 3", function()
      ca.argsort({ 1, 4 }, { less = lighter })
    end)
    fails("do not match keys", function()
      ca.sort_by_key({ 1, 2 }, { 1 }, { less = lighter })
    end)
  end)

  it("keeps every element under an inconsistent comparator", function()
    local values, odds = random_integers(30011), 0
    local function erratic(x, y)
      return (x * 7919 + y * 104729) * 0x9E3779B97F4A7C15 >> 62 < odds
    end
    support.in_both_shapes(function()
      for quarters = 0, 4, 2 do
        odds = quarters
        local order = ca.argsort(values, { less = erratic }):totable()
        table.sort(order)
        same(list(#values, math.floor), order)
      end
    end)
  end)

  it("refuses what is not a comparator", function()
    fails("less must be a function, not true", function()
      ca.sort({ 1 }, { less = true })
    end)
    fails("the function returns nothing", function()
      ca.sort({ 1 }, { less = function() end })
    end)
  end)
end)
