-- A surface of pixels, for PNG.
---@type clarray, clarray.Support
local ca, support = ...
local colors = support.part "picture/colors"
local font = support.part "picture/font"

local LINE_WIDTH, STROKE_WIDTH = 1.6, 1.15
local FONT_X, FONT_Y, ADVANCE = 1.5, 1.75, 9 -- pixels for a step of the font's grid, and for a letter

---@class clarray.Raster: clarray.Surface
---@field colors integer[] row by row
local Raster = {}
Raster.__index = Raster

---@param width integer
---@param height integer
---@return clarray.Raster
function Raster.new(width, height)
  local raster = setmetatable({ width = width, height = height, colors = {} }, Raster)
  raster:fill(0, 0, width, height, colors.paper)
  return raster
end

function Raster:fill(left, top, width, height, color)
  for row = math.max(top, 0), math.min(top + height, self.height) - 1 do
    for column = math.max(left, 0), math.min(left + width, self.width) - 1 do
      self.colors[row * self.width + column + 1] = color
    end
  end
end

-- Raises the coverage of each pixel that a segment with round ends touches.
---@param coverage table<integer, number>
---@param reach number the distance at which coverage ends
function Raster:cover(coverage, reach, x, y, dx, dy)
  local floor, min, max = math.floor, math.min, math.max
  local squared_length = max(dx * dx + dy * dy, 1e-9)
  for row = max(floor(min(y, y + dy) - reach), 0), min(floor(max(y, y + dy) + reach), self.height - 1) do
    local py, from, to = row + 0.5 - y, 0, dx
    if math.abs(dy) > 1e-6 then -- only the part of the segment near this row
      from, to = dx * max(0, min(1, (py - reach) / dy)), dx * max(0, min(1, (py + reach) / dy))
    end
    for column = max(floor(x + min(from, to) - reach), 0), min(floor(x + max(from, to) + reach), self.width - 1) do
      local px, at = column + 0.5 - x, row * self.width + column + 1
      local along = (px * dx + py * dy) / squared_length
      along = along < 0 and 0 or along > 1 and 1 or along
      local share = reach - ((px - along * dx) ^ 2 + (py - along * dy) ^ 2) ^ 0.5
      if share > (coverage[at] or 0) then
        coverage[at] = share
      end
    end
  end
end

---@param coverage table<integer, number>
---@param color integer
function Raster:blend(coverage, color)
  for at, share in pairs(coverage) do
    self.colors[at] = colors.mix(self.colors[at], color, math.min(share, 1))
  end
end

function Raster:line(xs, ys, color, width)
  local coverage = {}
  for i = 2, #xs do
    self:cover(coverage, (width or LINE_WIDTH) / 2 + 0.5, xs[i], ys[i], xs[i - 1] - xs[i], ys[i - 1] - ys[i])
  end
  self:blend(coverage, color)
end

function Raster:dots(xs, ys, color, size)
  for i = 1, #xs do
    local coverage = {}
    self:cover(coverage, size / 2 + 0.5, xs[i], ys[i], 0, 0)
    self:blend(coverage, color)
  end
end

function Raster:pixels(box, bitmap, gray)
  local pixels = colors.resample(bitmap, box.width, box.height, gray)
  for i, color in ipairs(pixels) do
    self:fill(box.left + (i - 1) % box.width, box.top + (i - 1) // box.width, 1, 1, color or colors.missing)
  end
end

function Raster:text(text, x, y, anchor, upward)
  local start = 1 - math.floor(anchor * utf8.len(text) * ADVANCE)
  for character in text:gmatch(utf8.charpattern) do
    for _, stroke in ipairs(font[character] or font["?"]) do
      local xs, ys = {}, {}
      for i = 1, #stroke // 2 do
        -- Whole pixels keep upright and level strokes sharp.
        local along = start + math.floor(stroke[2 * i - 1] * FONT_X + 0.5)
        local down = math.floor((5 - stroke[2 * i]) * FONT_Y + 0.5)
        xs[i], ys[i] = x + (upward and down or along) + 0.5, y + (upward and -along or down) + 0.5
      end
      self:line(xs, ys, colors.ink, #stroke == 4 and xs[1] == xs[2] and ys[1] == ys[2] and 2 or STROKE_WIDTH)
    end
    start = start + ADVANCE
  end
end

---@return string # a PNG file
function Raster:finish()
  local rows, format = {}, ">" .. ("I3"):rep(self.width)
  for row = 1, self.height do
    rows[row] = format:pack(table.unpack(self.colors, (row - 1) * self.width + 1, row * self.width))
  end
  local pixels <close> = ca.frombytes(table.concat(rows), { dtype = "uint8", shape = { self.height, self.width, 3 } })
  return (support.encode_png(pixels))
end

return Raster
