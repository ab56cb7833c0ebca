-- Plots, histograms and images. The work is in picture/, which loads at its first use.
---@class clarray
local ca, support = ...
---@cast support clarray.Support

-- Topic: pictures

---@class clarray.PictureOptions
---@field title? string
---@field xlabel? string
---@field ylabel? string
---@field range? number[] The lowest and highest value to show.
---@field width? integer In the terminal, in characters.
---@field height? integer In the terminal, in lines.
---@field color? boolean Whether the terminal gets colours; by default, if stdout is one.

---@class clarray.PlotOptions: clarray.PictureOptions
---@field style? "line"|"points"
---@field labels? string[] A name for each series.

---@class clarray.HistOptions: clarray.PictureOptions
---@field bins? integer

---@class clarray.ImageOptions: clarray.PictureOptions
---@field gray? boolean Shades of grey in place of colours.
---@field origin? "top"|"bottom" Where the first row goes.
---@field x? number[] What the first and last column stand for.
---@field y? number[] What the first and last row stand for.

local COMMON = "title, xlabel, ylabel, range, width, height, color"

---A picture holds numbers on the host, and no arrays. `tostring` draws it for a terminal.
---@class clarray.Picture
---@field private figure clarray.Figure
local Picture = { __name = "clarray.picture" }
Picture.__index = Picture

---@return string
function Picture:__tostring()
  return (support.part "picture/terminal"(self.figure))
end

---Draws a vector, or each column of a matrix, against `x` or against its positions.
---Example: `ca.plot({ 1, 4, 9, 16 }, { title = "Squares" })`
---@param x clarray.ArrayLike May be left out.
---@param y? clarray.ArrayLike|clarray.PlotOptions A vector, a matrix, or a list of vectors.
---@param options? clarray.PlotOptions
---@return clarray.Picture
function ca.plot(x, y, options)
  local positions = x ---@type clarray.ArrayLike?
  if y == nil or (options == nil and type(y) == "table" and y[1] == nil) then
    positions, y, options = nil, x, options or y --[[@as clarray.PlotOptions]]
  end
  options = support.options(COMMON .. ", style, labels", options)
  return setmetatable({ figure = support.part("picture/figure").plot(positions, y, options) }, Picture)
end

---Draws how many elements fall in each bin.
---Example: `ca.hist({ 1, 2, 2, 3, 3, 3 }, { xlabel = "value" })`
---@param a clarray.ArrayLike
---@param options? clarray.HistOptions
---@return clarray.Picture
function ca.hist(a, options)
  options = support.options(COMMON .. ", bins", options)
  return setmetatable({ figure = support.part("picture/figure").hist(a, options) }, Picture)
end

---Draws a matrix in colours, or rows × columns × 3 as red, green and blue.
---Example: `ca.image({ { 1, 2 }, { 3, 4 } }, { gray = true })`
---@param m clarray.ArrayLike
---@param options? clarray.ImageOptions
---@return clarray.Picture
function ca.image(m, options)
  options = support.options(COMMON .. ", gray, origin, x, y", options)
  return setmetatable({ figure = support.part("picture/figure").image(m, options) }, Picture)
end

---Writes the picture, with its axes, as `.png` or `.svg`. Gives true, or nil and a message.
---Example: `ca.plot({ 1, 4, 9, 16 }):save "squares.svg"` gives `true`
---@param path string
---@param options? { width: integer?, height: integer? }
---@return true?, string?
function Picture:save(path, options)
  options = support.options("width, height", options)
  if getmetatable(self) ~= Picture then
    support.fail "expected a picture: call it as picture:save(path)"
  end
  local saved, message = support.part "picture/save"(self.figure, path, options)
  return saved, message
end
