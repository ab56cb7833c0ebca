-- A surface of SVG elements. Text stays text, and only an image's pixels are a PNG inside.
---@type clarray, clarray.Support
local _, support = ...
local colors = support.part "picture/colors"

local BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
local ANCHORS = { [0] = "start", [0.5] = "middle", [1] = "end" }
local ENTITIES = { ["<"] = "&lt;", [">"] = "&gt;", ["&"] = "&amp;" }

---@class clarray.Svg: clarray.Surface
---@field elements string[]
local Svg = {}
Svg.__index = Svg

---@param bytes string
---@return string
local function base64(bytes)
  return (bytes:gsub("..?.?", function(group)
    local bits, letters = (">I3"):unpack(group .. "\0\0"), {}
    for i = 1, 4 do
      local letter = (bits >> (24 - 6 * i) & 63) + 1
      letters[i] = i > #group + 1 and "=" or BASE64:sub(letter, letter)
    end
    return table.concat(letters)
  end))
end

-- To a tenth of a pixel, through integers, which no locale changes.
---@param x number
---@param y number
local function point(x, y)
  x, y = math.floor(x * 10 + 0.5), math.floor(y * 10 + 0.5)
  return ("%d.%d %d.%d"):format(x // 10, x % 10, y // 10, y % 10)
end

---@param format string
---@param ... any
function Svg:add(format, ...)
  table.insert(self.elements, format:format(...))
end

---@param width integer
---@param height integer
---@return clarray.Svg
function Svg.new(width, height)
  local svg = setmetatable({ width = width, height = height, elements = {} }, Svg)
  svg:add '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
  svg:add(' width="%d" height="%d" viewBox="0 0 %d %d"', width, height, width, height)
  svg:add ' font-family="sans-serif" font-size="14" stroke-linecap="round" stroke-linejoin="round">'
  svg:fill(0, 0, width, height, colors.paper)
  return svg
end

function Svg:fill(left, top, width, height, color)
  self:add('<rect x="%d" y="%d" width="%d" height="%d" fill="#%06x"/>', left, top, width, height, color)
end

---@param format string of each point after the first
---@param width string|integer
function Svg:path(xs, ys, color, format, width)
  local steps = {}
  for i = 1, #xs do
    steps[i] = format:format(point(xs[i], ys[i]))
  end
  local path = table.concat(steps):gsub("^L", "M")
  self:add('<path fill="none" stroke="#%06x" stroke-width="%s" d="%s"/>', color, width, path)
end

function Svg:line(xs, ys, color)
  self:path(xs, ys, color, "L%s", "1.5")
end

function Svg:dots(xs, ys, color, size)
  self:path(xs, ys, color, "M%sh.1", size)
end

-- Viewers that smooth an image, whatever they are asked, would blur a small one that is not enlarged.
function Svg:pixels(box, bitmap, gray)
  local width = bitmap.width * math.max(1, box.width // bitmap.width)
  local height = bitmap.height * math.max(1, box.height // bitmap.height)
  local raster = support.part("picture/raster").new(width, height)
  raster:pixels({ left = 0, top = 0, width = width, height = height }, bitmap, gray)
  self:add('<image x="%d" y="%d" width="%d" height="%d"', box.left, box.top, box.width, box.height)
  self:add(' preserveAspectRatio="none" xlink:href="data:image/png;base64,%s"/>', base64(raster:finish()))
end

function Svg:text(text, x, y, anchor, upward)
  local turn = upward and (' transform="rotate(-90 %d %d)"'):format(x, y) or ""
  local element = '<text x="%d" y="%d" text-anchor="%s" fill="#%06x"%s>%s</text>'
  self:add(element, x, y + 5, ANCHORS[anchor], colors.ink, turn, (text:gsub("[<>&]", ENTITIES)))
end

---@return string # an SVG file
function Svg:finish()
  return table.concat(self.elements, "\n") .. "\n</svg>\n"
end

return Svg
