-- Axes: where a value lies along one, and which values to mark.
---@type clarray, clarray.Support
local _, support = ...

---@class clarray.Axis
---@field first number At the left, or at the bottom.
---@field last number
---@field whole boolean? Whether only integers are marked.

local LARGEST = 1.7976931348623157e308

local axis = {}

---@param value any
---@return boolean
function axis.is_finite(value)
  return type(value) == "number" and value - value == 0
end

---@param size any
---@param what string
---@param least integer
---@param most integer
---@return integer
function axis.check_size(size, what, least, most)
  size = support.integer(size, what)
  if size < least or size > most then
    support.fail(("%s must be from %d to %d, not %d"):format(what, least, most, size))
  end
  return size
end

---@param low number
---@param high number
---@param margin number
---@return clarray.Axis
local function widened(low, high, margin)
  return { first = math.max(low - margin, -LARGEST), last = math.min(high + margin, LARGEST) }
end

---From `low` to `high`, or wider if floats could not tell places between them apart.
---@param low number
---@param high number
---@return clarray.Axis
function axis.spanning(low, high)
  if low > high then
    return { first = 0.0, last = 1.0 }
  end
  local size = math.max(math.abs(low), math.abs(high))
  if size < 1e-300 or low == high then
    return widened(low, high, size < 1e-300 and 1.0 or size / 10)
  end
  return widened(low, high, high - low < size * 1e-12 and size * 1e-12 or 0.0)
end

---The same, with some room at both ends.
---@param low number
---@param high number
---@return clarray.Axis
function axis.around(low, high)
  local tight = axis.spanning(low, high)
  return widened(tight.first, tight.last, tight.last / 25 - tight.first / 25)
end

---From 0 at the first end to 1 at the last, and no further.
---@param along clarray.Axis
---@param value number
---@return number
function axis.share(along, value)
  return math.max(0, math.min(1, (value / 2 - along.first / 2) / (along.last / 2 - along.first / 2)))
end

---@param along clarray.Axis
---@param share number
---@return number
function axis.value_at(along, share)
  return along.first * (1 - share) + along.last * share
end

-- With as many digits as tell it from its neighbours, whatever the locale.
---@param value number
---@param power integer of ten, of the step between marks
---@param size number of the largest mark
---@return string
local function mark_text(value, power, size)
  local text = ("%%.%df"):format(math.max(0, math.min(-power, 20))):format(value)
  if value == 0 then
    return "0"
  elseif (size >= 1e6 and power >= 4) or size < 1e-3 then
    local digits = math.floor(math.log(size, 10)) - power
    text = ("%%.%de"):format(math.max(0, digits)):format(value):gsub("[^%d-]?0*e%+?(%-?)0*", "e%1")
  end
  return (text:gsub("[^%de-]+", "."))
end

---Round values, at most about `most` of them, each with its share of the axis.
---@param along clarray.Axis
---@param most number
---@return { share: number, text: string }[]
function axis.marks(along, most)
  local low, high = math.min(along.first, along.last), math.max(along.first, along.last)
  most = math.max(most, 2)
  local rough = math.max(high / most - low / most, along.whole and 1 or 1e-305)
  local power = math.floor(math.log(rough, 10))
  local factor = rough / 10.0 ^ power
  factor = factor <= 1.2 and 1 or factor <= 2.4 and 2 or factor <= 6 and 5 or 10
  local step, marks = factor * 10.0 ^ power, {}
  local first = math.ceil(low / step - 1e-9)
  for i = 0, math.min(math.floor(high / step + 1e-9) - first, 2 * most) do
    local value = (first + i) * step
    local text = mark_text(value, power + factor // 10, math.max(-low, high))
    marks[#marks + 1] = { share = axis.share(along, value), text = text }
  end
  return marks
end

---Calls `visit(xs, ys)` with each unbroken stretch of a series, as shares of the figure's axes.
---@param figure clarray.Figure
---@param series clarray.Series
---@param visit fun(xs: number[], ys: number[])
function axis.each_stretch(figure, series, visit)
  local xs, ys = {}, {}
  for i = 1, #series.xs + 1 do
    local x, y = series.xs[i], series.ys[i]
    if axis.is_finite(x) and axis.is_finite(y) then
      xs[#xs + 1], ys[#ys + 1] = axis.share(figure.x, x), axis.share(figure.y, y)
    elseif #xs > 0 then
      visit(xs, ys)
      xs, ys = {}, {}
    end
  end
end

return axis
