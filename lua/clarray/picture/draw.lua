-- Lays a figure out on a surface, which is picture/svg.lua or picture/raster.lua.
---@type clarray, clarray.Support
local _, support = ...
local axis = support.part "picture/axis"
local colors = support.part "picture/colors"

---@class clarray.Box In pixels from the top left.
---@field left integer
---@field top integer
---@field width integer
---@field height integer

---@class clarray.Surface
---@field width integer
---@field height integer
---@field fill fun(self, left: number, top: number, width: number, height: number, color: integer)
---@field line fun(self, xs: number[], ys: number[], color: integer)
---@field dots fun(self, xs: number[], ys: number[], color: integer, size: number)
---@field pixels fun(self, box: clarray.Box, bitmap: clarray.Bitmap, gray: boolean?)
---@field text fun(self, text: string, x: number, y: number, anchor: number, upward: boolean?) `anchor` is the share of the text before x, and y its middle

local LETTER, LINE, GAP, TICK = 9, 22, 8, 4 -- pixels
local SCALE_WIDTH = 14

---@param marks { text: string }[]
local function widest(marks)
  local letters = 1
  for _, mark in ipairs(marks) do
    letters = math.max(letters, #mark.text)
  end
  return letters * LETTER
end

---@param along clarray.Axis
---@param height number
local function side_marks(along, height)
  return axis.marks(along, height / 60)
end

---@param surface clarray.Surface
---@param figure clarray.Figure
---@return clarray.Box
local function frame_of(surface, figure)
  local labelled = figure.series[1] and figure.series[1].label
  local top = 2 * GAP + (figure.title and LINE or 0) + (labelled and LINE or 0)
  local height = surface.height - top - GAP - LINE - (figure.xlabel and LINE or 0) - TICK
  local left = 2 * GAP + TICK + widest(side_marks(figure.y, height)) + (figure.ylabel and LINE or 0)
  local right = figure.scale and 4 * GAP + SCALE_WIDTH + widest(side_marks(figure.scale, height)) or 4 * GAP
  local box = { left = left, top = top, width = math.max(surface.width - left - right, 1), height = height }
  if figure.aspect then
    local width = math.max(1, math.min(box.width, math.floor(height * figure.aspect)))
    box.height = math.max(1, math.min(height, math.ceil(width / figure.aspect)))
    box.left, box.top, box.width = left + (box.width - width) // 2, top + (height - box.height) // 2, width
  end
  return box
end

---@param surface clarray.Surface
---@param box clarray.Box
local function outline(surface, box)
  for _, y in ipairs { box.top - 1, box.top + box.height } do
    surface:fill(box.left - 1, y, box.width + 2, 1, colors.ink)
  end
  for _, x in ipairs { box.left - 1, box.left + box.width } do
    surface:fill(x, box.top, 1, box.height, colors.ink)
  end
end

---@param box clarray.Box
---@param share number
local function row_at(box, share)
  return box.top + math.min(math.floor((1 - share) * box.height), box.height - 1)
end

---@param surface clarray.Surface
---@param figure clarray.Figure
---@param box clarray.Box
local function draw_axes(surface, figure, box)
  local bottom, marks = box.top + box.height, side_marks(figure.y, box.height)
  for _, mark in ipairs(marks) do
    local y = row_at(box, mark.share)
    surface:fill(box.left, y, box.width, 1, colors.grid)
    surface:fill(box.left - 1 - TICK, y, TICK, 1, colors.ink)
    surface:text(mark.text, box.left - TICK - GAP // 2, y, 1)
  end
  local room = math.max(90, widest(axis.marks(figure.x, box.width / 90)) * 1.2 + 2 * GAP)
  for _, mark in ipairs(axis.marks(figure.x, box.width / room)) do
    local x = box.left + math.min(math.floor(mark.share * box.width), box.width - 1)
    surface:fill(x, box.top, 1, box.height, colors.grid)
    surface:fill(x, bottom + 1, 1, TICK, colors.ink)
    surface:text(mark.text, math.min(x, surface.width - widest { mark } // 2), bottom + TICK + LINE // 2 + 1, 0.5)
  end
  if figure.xlabel then
    surface:text(figure.xlabel, box.left + box.width // 2, bottom + TICK + LINE * 3 // 2, 0.5)
  end
  if figure.ylabel then
    surface:text(figure.ylabel, box.left - TICK - GAP - widest(marks) - LINE // 2, box.top + box.height // 2, 0.5, true)
  end
end

---@param surface clarray.Surface
---@param figure clarray.Figure
---@param box clarray.Box
local function draw_headings(surface, figure, box)
  local x, y = box.left, box.top - LINE * 2 // 3
  for number, series in ipairs(figure.series) do
    if series.label then
      surface:fill(x, y - 1, 2 * GAP, 3, colors.series[number])
      surface:text(series.label, x + 5 * GAP // 2, y, 0)
      x = x + 5 * GAP + utf8.len(series.label) * LETTER
    end
  end
  if figure.title then
    surface:text(figure.title, box.left + box.width // 2, x > box.left and y - LINE or y, 0.5)
  end
end

---@param surface clarray.Surface
---@param figure clarray.Figure
---@param box clarray.Box
local function draw_series(surface, figure, box)
  for number, series in ipairs(figure.series) do
    axis.each_stretch(figure, series, function(xs, ys)
      for i = 1, #xs do
        xs[i], ys[i] = box.left + xs[i] * box.width, box.top + (1 - ys[i]) * box.height
      end
      if series.points or #xs == 1 then
        surface:dots(xs, ys, colors.series[number], series.points and #series.xs <= 1000 and 5 or 3)
      else
        surface:line(xs, ys, colors.series[number])
      end
    end)
  end
end

---@param surface clarray.Surface
---@param figure clarray.Figure
---@param box clarray.Box
local function draw_bars(surface, figure, box)
  local bars = figure.bars or {}
  for i, count in ipairs(bars) do
    local left, right = (i - 1) * box.width // #bars, i * box.width // #bars
    local height = math.ceil(axis.share(figure.y, count) * box.height)
    local width = math.max(1, right - left - (box.width >= 5 * #bars and 1 or 0))
    if count > 0 then
      surface:fill(box.left + left, box.top + box.height - height, width, height, colors.series[1])
    end
  end
end

---@param surface clarray.Surface
---@param figure clarray.Figure
---@param beside clarray.Box
local function draw_scale(surface, figure, beside)
  local left = beside.left + beside.width + 2 * GAP
  local box = { left = left, top = beside.top, width = SCALE_WIDTH, height = beside.height }
  local levels = {}
  for i = 1, 255 do
    levels[i] = 256 - i
  end
  surface:pixels(box, { width = 1, height = 255, channels = 1, bytes = string.char(table.unpack(levels)) }, figure.gray)
  outline(surface, box)
  for _, mark in ipairs(side_marks(figure.scale, box.height)) do
    local x, y = box.left + box.width + 1, row_at(box, mark.share)
    surface:fill(x, y, TICK, 1, colors.ink)
    surface:text(mark.text, x + GAP, y, 0)
  end
end

---@param surface clarray.Surface
---@param figure clarray.Figure
return function(surface, figure)
  local box = frame_of(surface, figure)
  draw_axes(surface, figure, box)
  draw_headings(surface, figure, box)
  draw_bars(surface, figure, box)
  draw_series(surface, figure, box)
  if figure.bitmap then
    surface:pixels(box, figure.bitmap, figure.gray)
  end
  if figure.scale then
    draw_scale(surface, figure, box)
  end
  outline(surface, box)
end
