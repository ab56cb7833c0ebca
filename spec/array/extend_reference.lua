-- Checks pad and roll element by element, against a walk along each axis.
local ca = require "clarray"
local nested = require "spec.support.nested"
local support = require "spec.support"

local reference = {}

-- Where a walk from place 1 stands after `steps`, if it does at each end what the mode says.
local function walked(steps, length, mode)
  local place, direction = 1, steps < 0 and -1 or 1
  for _ = 1, math.abs(steps) do
    if place + direction >= 1 and place + direction <= length then
      place = place + direction
    elseif mode == "wrap" then
      place = direction > 0 and 1 or length
    elseif mode ~= "edge" then
      direction = -direction
      place = mode == "reflect" and length > 1 and place + direction or place
    end
  end
  return place
end

local function extended(values, shape, result_shape, before, mode)
  return nested.build(result_shape, function(at)
    local element = values
    for axis, place in ipairs(at) do
      element = element[walked(place - 1 - before[axis], shape[axis], mode)]
    end
    return element
  end)
end

function reference.check_pad(shape, widths, mode, dtype)
  local values, before, padded = nested.random(shape, 1, 99), {}, {}
  for axis, width in ipairs(widths) do
    before[axis], padded[axis] = width[1], width[1] + shape[axis] + width[2]
  end
  local actual = ca.array(values, { dtype = dtype }):pad(widths, { mode = mode })
  support.same(extended(values, shape, padded, before, mode), actual, 0, mode)
end

function reference.check_roll(shape, shifts, dtype)
  local values, axes = nested.random(shape, 1, 99), support.list(#shape, function(axis) return axis end)
  local actual = ca.array(values, { dtype = dtype }):roll(shifts, { axis = axes })
  support.same(extended(values, shape, shape, shifts, "wrap"), actual, 0, "roll")
end

return reference
