-- Colours, as 0xRRGGBB, and bitmaps in them.
local colors = { ink = 0x222222, grid = 0xe6e6e6, paper = 0xffffff, missing = 0xf5cfe0 }

colors.series = { 0x2670b8, 0xe8791e, 0x2c9a55, 0xcf3a3a, 0x8a5fc0, 0x8a6242, 0xd966b0, 0x707070 }

-- Each is lighter than the one before, so the order survives printing in grey.
local RAMP = { 0x1c0f45, 0x38418f, 0x24799a, 0x2fab84, 0x9ad14e, 0xfcee5c }

---@param from integer
---@param to integer
---@param share number
---@return integer
function colors.mix(from, to, share)
  local weight = math.floor(share * 256 + 0.5)
  local red_blue = ((from & 0xff00ff) * (256 - weight) + (to & 0xff00ff) * weight) & 0xff00ff00
  return (red_blue | ((from & 0xff00) * (256 - weight) + (to & 0xff00) * weight) & 0xff0000) >> 8
end

---@param share number
---@param gray boolean?
---@return integer
function colors.at(share, gray)
  if gray then
    return math.floor(share * 255 + 0.5) * 0x010101
  end
  local stop = math.min(math.floor(share * (#RAMP - 1)), #RAMP - 2)
  return colors.mix(RAMP[stop + 1], RAMP[stop + 2], share * (#RAMP - 1) - stop)
end

-- The elements, from 0, that each of `cells` covers.
---@param elements integer
---@param cells integer
---@return integer[] firsts, integer[] lasts
local function spans(elements, cells)
  local firsts, lasts = {}, {}
  for cell = 1, cells do
    firsts[cell] = (cell - 1) * elements // cells
    lasts[cell] = math.max(firsts[cell], cell * elements // cells - 1)
  end
  return firsts, lasts
end

-- The mean share of one channel over a block, or nil if it is all NaN.
---@param bitmap clarray.Bitmap
---@param channel integer
---@return number?
local function block_share(bitmap, channel, top, bottom, left, right)
  local sum, count, bytes, channels = 0, 0, bitmap.bytes, bitmap.channels
  for row = top, bottom do
    for element = row * bitmap.width + left, row * bitmap.width + right do
      local level = bytes:byte(element * channels + channel)
      sum, count = sum + level, count + (level > 0 and 1 or 0)
    end
  end
  return count > 0 and (sum / count - 1) / 254 or nil
end

---@param bitmap clarray.Bitmap
---@param gray boolean?
---@param ... integer the block's top, bottom, left and right
---@return integer|false
local function block_color(bitmap, gray, ...)
  local color = 0
  for channel = 1, bitmap.channels do
    local share = block_share(bitmap, channel, ...)
    if not share then
      return false
    end
    color = bitmap.channels == 1 and colors.at(share, gray) or color << 8 | math.floor(share * 255 + 0.5)
  end
  return color
end

---A bitmap at another size, row by row. NaN gives `false`.
---@param bitmap clarray.Bitmap
---@param width integer
---@param height integer
---@param gray boolean?
---@return (integer|false)[]
function colors.resample(bitmap, width, height, gray)
  local pixels, lefts, rights = {}, spans(bitmap.width, width)
  local tops, bottoms = spans(bitmap.height, height)
  for row = 1, height do
    for column = 1, width do
      pixels[#pixels + 1] = block_color(bitmap, gray, tops[row], bottoms[row], lefts[column], rights[column])
    end
  end
  return pixels
end

return colors
