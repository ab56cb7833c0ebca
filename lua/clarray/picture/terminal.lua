-- Draws a figure in characters: lines in Braille dots, bars in eighths, and images in half blocks.
---@type clarray, clarray.Support
local _, support = ...
local axis = support.part "picture/axis"
local colors = support.part "picture/colors"

local BRAILLE, DOT_BITS = 0x2800, { [0] = 0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80 }
local EIGHTHS = { [0] = " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" }
local SHADES = ".:-=+*#%@"
local PLAIN = "\27[0m"

---@class clarray.Screen The characters inside the axes.
---@field columns integer
---@field rows integer
---@field depth integer The bits of colour: 0, 8 or 24.
---@field cells string[]

---@param screen clarray.Screen
---@param color integer
---@param layer 38|48 the character, or what is behind it
---@return string
local function escape(screen, color, layer)
  local red, green, blue = color >> 16, color >> 8 & 255, color & 255
  if screen.depth == 24 then
    return ("\27[%d;2;%d;%d;%dm"):format(layer, red, green, blue)
  end
  local function sixth(level)
    return level < 48 and 0 or math.max(1, (level - 35) // 40)
  end
  local is_gray = red == green and green == blue
  local code = is_gray and 232 + red * 24 // 256 or 16 + 36 * sixth(red) + 6 * sixth(green) + sixth(blue)
  return ("\27[%d;5;%dm"):format(layer, code)
end

---@param screen clarray.Screen
---@param text string
---@param color integer
local function painted(screen, text, color)
  return screen.depth > 0 and escape(screen, color, 38) .. text .. PLAIN or text
end

---@param screen clarray.Screen
---@param figure clarray.Figure
local function draw_series(screen, figure)
  local bits, across, down = {}, 2 * screen.columns, 4 * screen.rows
  local function place(x, y)
    return math.min(math.floor(x * across), across - 1), math.min(math.floor((1 - y) * down), down - 1)
  end
  for number, series in ipairs(figure.series) do
    local function dot(column, row)
      local cell = row // 4 * screen.columns + column // 2 + 1
      bits[cell] = (bits[cell] or 0) | DOT_BITS[row % 4 * 2 + column % 2]
      screen.cells[cell] = painted(screen, utf8.char(BRAILLE + bits[cell]), colors.series[number])
    end
    axis.each_stretch(figure, series, function(xs, ys)
      for i = 1, #xs do
        local from = series.points and i or math.max(i - 1, 1)
        -- Steps between whole dots skip none, as rounded fractions would.
        local column, row = place(xs[from], ys[from])
        local last_column, last_row = place(xs[i], ys[i])
        local dx, dy = last_column - column, last_row - row
        local steps = math.max(1, math.abs(dx), math.abs(dy))
        for step = 1, steps do
          dot(column + (dx * step + steps // 2) // steps, row + (dy * step + steps // 2) // steps)
        end
      end
    end)
  end
end

-- A column that covers several bars shows the tallest, and a bar that is not empty always shows.
---@param screen clarray.Screen
---@param figure clarray.Figure
---@param bars integer[]
local function draw_bars(screen, figure, bars)
  for column = 1, screen.columns do
    local first = (column - 1) * #bars // screen.columns + 1
    local count = math.max(table.unpack(bars, first, math.max(first, column * #bars // screen.columns)))
    local eighths = math.ceil(axis.share(figure.y, count) * screen.rows * 8)
    for row = 1, (eighths + 7) // 8 do
      local block = EIGHTHS[math.min(8, eighths - 8 * (row - 1))]
      screen.cells[(screen.rows - row) * screen.columns + column] = painted(screen, block, colors.series[1])
    end
  end
end

---@param screen clarray.Screen
---@param upper integer|false
---@param lower integer|false
---@return string
local function image_cell(screen, upper, lower)
  if not upper or not lower then
    return " "
  elseif screen.depth > 0 then
    return escape(screen, upper, 38) .. escape(screen, lower, 48) .. "▀" .. PLAIN
  end
  local mean = colors.mix(upper, lower, 0.5)
  local shade = ((mean >> 16) * 3 + (mean >> 8 & 255) * 6 + (mean & 255)) * #SHADES // 2560 + 1
  return SHADES:sub(shade, shade)
end

---@param screen clarray.Screen
---@param figure clarray.Figure
local function draw_bitmap(screen, figure)
  local columns = screen.columns
  local pixels = colors.resample(figure.bitmap, columns, 2 * screen.rows, figure.gray or screen.depth == 0)
  for cell = 1, screen.rows * columns do
    local upper = cell + (cell - 1) // columns * columns
    screen.cells[cell] = image_cell(screen, pixels[upper], pixels[upper + columns])
  end
end

-- The rule below the screen, and the marks' texts where they have room.
---@param screen clarray.Screen
---@param along clarray.Axis
---@param margin integer
---@return string, string
local function bottom_axis(screen, along, margin)
  local marks, rule, texts = axis.marks(along, screen.columns / 11), {}, ""
  for column = 1, screen.columns do
    rule[column] = "─"
  end
  table.sort(marks, function(a, b)
    return a.share < b.share
  end)
  for _, mark in ipairs(marks) do
    local column = math.min(math.floor(mark.share * screen.columns) + 1, screen.columns)
    local start = math.min(margin + 1 + column - #mark.text // 2, margin + 3 + screen.columns - #mark.text)
    if start > #texts or texts == "" then
      rule[column], texts = "┬", texts .. (" "):rep(start - #texts) .. mark.text
    end
  end
  return (" "):rep(margin) .. " └" .. table.concat(rule), texts
end

-- Four digits, with a point whatever the locale.
---@param value number
---@return string
local function brief(value)
  return (("%.4g"):format(value):gsub("[^%de+-]+", "."))
end

---@param screen clarray.Screen
---@param figure clarray.Figure
---@return string?
local function legend(screen, figure)
  local parts = {}
  for number, series in ipairs(figure.series) do
    parts[#parts + 1] = series.label and painted(screen, "── ", colors.series[number]) .. series.label
  end
  if figure.scale then
    local ramp = {}
    for step = 0, 17 do
      local color = colors.at(step / 17, figure.gray or screen.depth == 0)
      ramp[#ramp + 1] = image_cell(screen, color, color)
    end
    parts[#parts + 1] = ("%s %s %s"):format(brief(figure.scale.first), table.concat(ramp), brief(figure.scale.last))
  end
  return #parts > 0 and table.concat(parts, "   ") or nil
end

-- The text beside each row, and the width of the longest.
---@param along clarray.Axis
---@param rows integer
---@return table<integer, string>, integer
local function side_marks(along, rows)
  local texts, margin = {}, 0
  for _, mark in ipairs(axis.marks(along, rows / 3)) do
    local row = math.min(math.floor((1 - mark.share) * rows) + 1, rows)
    texts[row] = texts[row] or mark.text
    margin = math.max(margin, #mark.text)
  end
  return texts, margin
end

---@param figure clarray.Figure
---@return clarray.Screen, table<integer, string> marks, integer margin
local function new_screen(figure)
  local columns, lines, depth = support.terminal()
  local width, rows = figure.width or math.min(columns, 100), figure.height
  rows = rows or math.max(4, math.min(lines - 8, figure.bitmap and 32 or 16))
  if figure.aspect then -- a character is about twice as tall as it is wide
    rows = math.max(2, math.min(rows, math.floor((width - 8) / figure.aspect / 2)))
  end
  if figure.color ~= nil then
    depth = figure.color and math.max(depth, 8) or 0
  end
  local marks, margin = side_marks(figure.y, rows)
  columns = math.min(width - margin - 3, figure.aspect and math.ceil(2 * rows * figure.aspect) or width)
  if figure.bars and columns >= #figure.bars then
    columns = columns - columns % #figure.bars
  end
  return { columns = math.max(columns, 1), rows = rows, depth = depth, cells = {} }, marks, margin
end

---@param figure clarray.Figure
---@return string
return function(figure)
  local screen, marks, margin = new_screen(figure)
  draw_series(screen, figure)
  if figure.bars then
    draw_bars(screen, figure, figure.bars)
  elseif figure.bitmap then
    draw_bitmap(screen, figure)
  end
  local function centred(text)
    return text and (" "):rep(margin + 2 + (screen.columns - utf8.len(text)) // 2) .. text
  end
  local lines = { centred(figure.title) }
  lines[#lines + 1] = figure.ylabel
  for row = 1, screen.rows do
    local line = { (" "):rep(margin - #(marks[row] or "")), marks[row] and marks[row] .. " ┤" or " │" }
    for cell = (row - 1) * screen.columns + 1, row * screen.columns do
      line[#line + 1] = screen.cells[cell] or " "
    end
    lines[#lines + 1] = table.concat(line):gsub(" +$", "")
  end
  table.move({ bottom_axis(screen, figure.x, margin) }, 1, 2, #lines + 1, lines)
  lines[#lines + 1] = centred(figure.xlabel)
  local key = legend(screen, figure)
  lines[#lines + 1] = key and (" "):rep(margin + 2) .. key
  return table.concat(lines, "\n")
end
