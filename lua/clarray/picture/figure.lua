-- Checks the arguments of ca.plot, ca.hist and ca.image, and makes figures: what is to be drawn,
-- as plain Lua values of bounded size.
---@type clarray, clarray.Support
local ca, support = ...
local axis = support.part "picture/axis"
local reduce = support.part "picture/reduce"
local on_device_of = support.part "common/device"

---@class clarray.Series
---@field xs number[]
---@field ys number[] A point that is not finite is a gap.
---@field points boolean Whether they stand alone, rather than on a line.
---@field label string?

---@class clarray.Bitmap
---@field width integer
---@field height integer
---@field channels 1|3
---@field bytes string Row by row from the top: 1 to 255 across the range, and 0 for NaN.

---@class clarray.Figure: clarray.PictureOptions
---@field x clarray.Axis
---@field y clarray.Axis
---@field series clarray.Series[]
---@field bars integer[]? They share the x axis equally.
---@field bitmap clarray.Bitmap?
---@field scale clarray.Axis? What the colours of a bitmap of one channel stand for.
---@field aspect number? A bitmap's width over its height, if its elements are square.
---@field gray boolean?

local MOST_SERIES, MOST_BINS, DEFAULT_BINS = 8, 1000, 50
local MOST_STRETCH = 4 -- an image that is longer or taller than this fills the frame

local figures = {}

---@param options table
---@param name string
---@return number[]?
local function check_ends(options, name)
  local ends = options[name]
  if ends == nil then
    return nil
  end
  local numbers = type(ends) == "table" and #ends == 2 and axis.is_finite(ends[1]) and axis.is_finite(ends[2])
  if not numbers or ends[1] == ends[2] or (name == "range" and ends[1] > ends[2]) then
    support.fail(name .. " must be two different finite numbers" .. (name == "range" and ", the lower first" or ""))
  end
  return { ends[1] + 0.0, ends[2] + 0.0 }
end

-- One line of valid UTF-8, with nothing in it that would drive a terminal or break XML.
---@param text any
---@param what string
---@return string?
local function check_text(text, what)
  if text ~= nil and type(text) ~= "string" and type(text) ~= "number" then
    support.fail(("%s must be a string, not a %s"):format(what, type(text)))
  end
  text = text and tostring(text):gsub("[\0-\31\127]", " ")
  return text and (utf8.len(text) and text or (text:gsub("[\128-\255]", "?")))
end

---@param options table
---@return clarray.Figure
local function new_figure(options)
  local figure = { series = {}, range = check_ends(options, "range") } ---@type any
  figure.title = check_text(options.title, "title")
  figure.xlabel, figure.ylabel = check_text(options.xlabel, "xlabel"), check_text(options.ylabel, "ylabel")
  figure.width = options.width and axis.check_size(options.width, "width", 20, 1000)
  figure.height = options.height and axis.check_size(options.height, "height", 2, 1000)
  if options.color ~= nil then
    figure.color = support.boolean(options, "color", false)
  end
  return figure
end

---@param value any
---@return clarray.Array
local function check_real(value)
  local array = support.array(value)
  if array.dtype:find "^complex" then
    support.fail "cannot draw complex numbers: take ca.abs, ca.real or ca.angle of them"
  end
  return array
end

---@param array clarray.Array
---@param expected string
local function refuse_shape(array, expected)
  support.fail(("expected %s, not shape {%s}"):format(expected, table.concat(array.shape, ", ")))
end

---@param y any
---@return clarray.Array[]
local function check_vectors(y)
  if type(y) ~= "table" or not ca.is_array(y[1]) then
    y = check_real(y)
    y = y.ndim == 2 and y:transpose() or { y }
  end
  local vectors, count = {}, #y
  if count > MOST_SERIES then
    local text = "cannot tell %d series apart, only %d; each column of a matrix is one, so try transpose or ca.image"
    support.fail(text:format(count, MOST_SERIES))
  end
  for i = 1, count do
    vectors[i] = check_real(y[i])
    if vectors[i].ndim ~= 1 then
      refuse_shape(vectors[i], "a vector, a matrix or a list of vectors")
    end
  end
  return vectors
end

-- The least and greatest finite entries of a field of all the series.
---@param all clarray.Series[]
---@param field "xs"|"ys"
---@return number, number
local function extent(all, field)
  local low, high = math.huge, -math.huge
  for _, series in ipairs(all) do
    for _, value in ipairs(series[field]) do
      if axis.is_finite(value) then
        low, high = math.min(low, value), math.max(high, value)
      end
    end
  end
  return low, high
end

---@param x any
---@param y any
---@param options clarray.PlotOptions
---@return clarray.Figure
function figures.plot(x, y, options)
  local _ <close> = on_device_of(y, x)
  local figure, points = new_figure(options), support.choice(options, "style", "line, points") == 2
  local vectors, labels = check_vectors(y), options.labels or {}
  x = x ~= nil and check_real(x) or nil
  if options.labels ~= nil and (type(labels) ~= "table" or #labels ~= #vectors) then
    support.fail(("labels must be a list of %d, one for each series"):format(#vectors))
  end
  for i, vector in ipairs(vectors) do
    if x and (x.ndim ~= 1 or #x ~= #vector) then
      refuse_shape(x, ("x to be a vector of %d, like y"):format(#vector))
    end
    figure.series[i] = reduce.series(x, vector, points)
    figure.series[i].label = check_text(labels[i], "a label")
  end
  figure.x = (points and axis.around or axis.spanning)(extent(figure.series, "xs"))
  figure.y = figure.range and axis.spanning(table.unpack(figure.range)) or axis.around(extent(figure.series, "ys"))
  figure.x.whole = not x
  return figure
end

---@param values any
---@param options clarray.HistOptions
---@return clarray.Figure
function figures.hist(values, options)
  local _ <close> = on_device_of(values)
  local figure, array = new_figure(options), check_real(values)
  local bins = options.bins and axis.check_size(options.bins, "bins", 1, MOST_BINS)
  local low, high = table.unpack(figure.range or { reduce.extent(array) })
  -- Bins that hold unequal numbers of integers would draw a comb.
  local whole = not bins and not array.dtype:find "^float" and low <= high and high - low < 2 ^ 40
  if whole then
    low, high = math.floor(low), math.ceil(high)
    local span = (high - low) // DEFAULT_BINS + 1
    bins = (high - low) // span + 1
    low, high = low - 0.5, low - 0.5 + bins * span
    array = figure.range and reduce.within(array, figure.range) or array -- the bins reach beyond it
  end
  figure.x = axis.spanning(low, high)
  bins = bins or math.max(1, math.min(DEFAULT_BINS, math.ceil(math.sqrt(array.size))))
  figure.bars = reduce.counts(array, bins, figure.x)
  figure.y = axis.spanning(0, 1.05 * math.max(1, table.unpack(figure.bars)))
  figure.x.whole, figure.y.whole = whole, true
  return figure
end

-- Reaches half an element beyond the centres of the first and the last.
---@param ends number[]?
---@param count integer
---@return clarray.Axis
local function element_axis(ends, count)
  local first, last = table.unpack(ends or { 1, count })
  local half = count > 1 and (last - first) / (count - 1) / 2 or ends and 0 or 0.5
  return { first = first - half, last = last + half, whole = not ends }
end

---@param values any
---@param options clarray.ImageOptions
---@return clarray.Figure
function figures.image(values, options)
  local figure, array = new_figure(options), check_real(values)
  local rows, columns, channels = table.unpack(array.shape)
  if array.ndim < 2 or array.ndim > 3 or (channels or 1) > 4 or channels == 0 then
    refuse_shape(array, "a matrix, or rows x columns x up to 4 channels")
  end
  local x, y = check_ends(options, "x"), check_ends(options, "y")
  figure.x, figure.y = element_axis(x, math.max(columns, 1)), element_axis(y, math.max(rows, 1))
  figure.gray = support.boolean(options, "gray", false)
  if support.choice(options, "origin", "top, bottom") == 1 then
    figure.y.first, figure.y.last = figure.y.last, figure.y.first
  else
    array = array:flip(1)
  end
  -- A second or a fourth channel is opacity, which is not shown.
  array = channels and array[{ {}, {}, { 1, channels < 3 and 1 or 3 } }] or array:expand_dims(3)
  local range = figure.range
  if not range and array.shape[3] == 3 then
    range = { 0, ({ uint8 = 255, uint16 = 65535 })[array.dtype] or math.max(1, select(2, reduce.extent(array))) }
  end
  local scale = axis.spanning(table.unpack(range or { reduce.extent(array) }))
  figure.bitmap, figure.scale = reduce.bitmap(array, scale), array.shape[3] == 1 and scale or nil
  local is_squarish = rows > 0 and math.max(rows, columns) <= MOST_STRETCH * math.min(rows, columns)
  figure.aspect = is_squarish and not (x or y) and columns / rows or nil
  return figure
end

return figures
