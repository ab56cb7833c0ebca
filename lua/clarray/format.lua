-- tostring for arrays, laid out as NumPy's repr.
---@type clarray, clarray.Support
local _, support = ...

local MOST_SHOWN_WHOLE, EDGE, LINE_WIDTH, MOST_DECIMALS = 1000, 3, 75, 8
local PREFIX, GAP = "array(", "..."

-- Reads back nested lists of what is shown, with GAP in place of the middle of a long axis.
---@param array clarray.Array
---@return table
local function read_edges(array)
  local shape = array.shape
  local length = shape[1]
  if math.max(table.unpack(shape)) <= 2 * EDGE then
    return array:totable()
  end
  if #shape == 1 then
    local shown = array[{ { 1, EDGE } }]:totable()
    shown[EDGE + 1] = GAP
    return table.move(array[{ { -EDGE, -1 } }]:totable(), 1, EDGE, EDGE + 2, shown)
  end
  local shown, is_long = {}, length > 2 * EDGE
  for place = 1, is_long and EDGE or length do
    table.insert(shown, read_edges(array[place]))
  end
  if is_long then
    table.insert(shown, GAP)
    for place = -EDGE, -1 do
      table.insert(shown, read_edges(array[place]))
    end
  end
  return shown
end

---@param nested any
---@param depth integer
---@param flat any[]
---@return any[]
local function flatten(nested, depth, flat)
  if depth == 0 then
    flat[#flat + 1] = nested
    return flat
  end
  for _, entry in ipairs(nested) do
    if entry ~= GAP then
      flatten(entry, depth - 1, flat)
    end
  end
  return flat
end

---@param number number
local function is_finite(number)
  return number - number == 0
end

---@param numbers number[]
local function needs_exponent(numbers)
  local least, most = math.huge, 0
  for _, number in ipairs(numbers) do
    if is_finite(number) and number ~= 0 then
      least, most = math.min(least, math.abs(number)), math.max(most, math.abs(number))
    end
  end
  return most >= 1e8 or (most > 0 and (least < 1e-4 or most / least > 1e3))
end

-- The fewest decimals that give the number back, cut at the point so that no locale shows.
---@param number number
---@param style "e"|"f"
---@param packing "f"|"d"
---@return string whole, string decimals, string exponent
local function shortest(number, style, packing)
  local text
  for count = 0, MOST_DECIMALS do
    text = ("%." .. count .. style):format(number)
    if number == 0 or string.pack(packing, text + 0.0) == string.pack(packing, number) then
      break
    end
  end
  local whole, decimals, exponent = text:match "^(-?%d+)[^%de]*(%d*)(.*)$"
  return whole, (decimals:gsub("0+$", "")), exponent
end

---@param texts string[]
local function widest(texts)
  local width = 0
  for _, text in ipairs(texts) do
    width = math.max(width, #text)
  end
  return width
end

---@param texts string[]
---@return string[]
local function align_right(texts)
  local width = widest(texts)
  for i, text in ipairs(texts) do
    texts[i] = (" "):rep(width - #text) .. text
  end
  return texts
end

-- Lines up the points. An imaginary part always has its sign, and ends in "i".
---@param numbers number[]
---@param packing "f"|"d"
---@param imaginary boolean?
---@return string[]
local function format_reals(numbers, packing, imaginary)
  local style, unit = needs_exponent(numbers) and "e" or "f", imaginary and "i" or ""
  local wholes, decimals, exponents, texts = {}, {}, {}, {}
  for i, number in ipairs(numbers) do
    wholes[i], decimals[i], exponents[i] = shortest(is_finite(number) and number or 0, style, packing)
  end
  local places = widest(decimals)
  for i, number in ipairs(numbers) do
    local missing = places - #decimals[i]
    local text = wholes[i] .. "." .. decimals[i]
    if not is_finite(number) then
      text = (number ~= number and "nan" or number > 0 and "inf" or "-inf") .. unit
    elseif style == "e" then
      text = text .. ("0"):rep(missing) .. exponents[i] .. unit
    else
      text = text .. unit .. (" "):rep(missing)
    end
    texts[i] = (imaginary and not text:find "^-") and "+" .. text or text
  end
  return align_right(texts)
end

---@param values any[]
---@param dtype clarray.DType
---@return string[]
local function format_elements(values, dtype)
  local packing = (dtype == "float32" or dtype == "complex64") and "f" or "d"
  if dtype:find "^float" then
    return format_reals(values, packing)
  end
  local texts, re, im = {}, {}, {}
  for i, value in ipairs(values) do
    if type(value) == "table" then
      re[i], im[i] = value.re, value.im
    elseif dtype == "uint64" and value < 0 then
      local tens = (value >> 1) // 5 -- an unsigned division by 10
      texts[i] = ("%d%d"):format(tens, value - tens * 10)
    else
      texts[i] = tostring(value)
    end
  end
  local imaginary = format_reals(im, packing, true)
  for i, real in ipairs(format_reals(re, packing)) do
    texts[i] = real .. imaginary[i]
  end
  return align_right(texts)
end

---@param words string[]
---@param indent integer
---@param depth integer the brackets still to close
local function wrap(words, indent, depth)
  local pieces, column = {}, indent
  for i, word in ipairs(words) do
    if i > 1 and column + 2 + #word + depth + 1 > LINE_WIDTH then
      pieces[i], column = ",\n" .. (" "):rep(indent) .. word, indent + #word
    else
      pieces[i] = (i > 1 and ", " or "") .. word
      column = column + #pieces[i]
    end
  end
  return table.concat(pieces)
end

---@param nested table
---@param depth integer
---@param ndim integer
---@param next_text fun(): string
---@return string
local function lay_out(nested, depth, ndim, next_text)
  local indent, entries = #PREFIX + depth, {}
  for i, entry in ipairs(nested) do
    entries[i] = entry == GAP and GAP or depth == ndim and next_text() or lay_out(entry, depth + 1, ndim, next_text)
  end
  if depth == ndim then
    return "[" .. wrap(entries, indent, depth) .. "]"
  end
  return "[" .. table.concat(entries, "," .. ("\n"):rep(ndim - depth) .. (" "):rep(indent)) .. "]"
end

---@param array clarray.Array
---@param summarized boolean
---@return string
local function format_body(array, summarized)
  local nested = summarized and read_edges(array) or array:totable()
  local texts, used = format_elements(flatten(nested, array.ndim, {}), array.dtype), 0
  return array.ndim == 0 and texts[1] or lay_out(nested, 1, array.ndim, function()
    used = used + 1
    return texts[used]
  end)
end

---@param array clarray.Array
---@return string
function support.array_metatable.__tostring(array)
  if support.is_freed(array) then
    return PREFIX .. "freed)"
  end
  local summarized = array.size > MOST_SHOWN_WHOLE
  local body = PREFIX .. (array.size == 0 and "[]" or format_body(array, summarized)) .. ","
  local facts = "dtype=" .. array.dtype .. ")"
  if summarized or (array.size == 0 and array.ndim > 1) then
    facts = ("shape={%s}, %s"):format(table.concat(array.shape, ", "), facts)
  end
  local last_line = body:sub(-LINE_WIDTH):match "[^\n]*$"
  return body .. (#last_line + #facts < LINE_WIDTH and " " or "\n" .. (" "):rep(#PREFIX)) .. facts
end
