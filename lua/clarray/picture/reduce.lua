-- Shrinks arrays on their device to what a picture can show, and reads that back.
---@type clarray, clarray.Support
local ca, support = ...
local axis = support.part "picture/axis"
local on_device_of = support.part "common/device"

local BUCKETS = 1024 -- more than a picture's columns
local MOST_POINTS = 4096
local GRID_COLUMNS, GRID_ROWS = 320, 200
local LARGEST_BITMAP = 768

local reduce = {}

-- The widest floats, which also keeps the number of kernels down.
---@param array clarray.Array
---@return clarray.Array
local function floats(array)
  local dtype = array.device.fp64 and "float64" or "float32"
  return array.dtype == dtype and array or array:astype(dtype)
end

---@param array clarray.Array
---@param options? clarray.ReduceOptions
local function least(array, options)
  array = floats(array)
  return (ca.where(array:isfinite(), array, math.huge):min(options))
end

---@param array clarray.Array
---@param options? clarray.ReduceOptions
local function greatest(array, options)
  array = floats(array)
  return (ca.where(array:isfinite(), array, -math.huge):max(options))
end

---The least and greatest finite elements. Without any, the first is the greater.
---@param array clarray.Array
---@return number, number
function reduce.extent(array)
  if array.size == 0 then
    return math.huge, -math.huge
  end
  return least(array), greatest(array)
end

---NaN in place of the elements outside a range.
---@param array clarray.Array
---@param range number[]
---@return clarray.Array
function reduce.within(array, range)
  array = floats(array)
  return (ca.where(array:ge(range[1]) & array:le(range[2]), array, 0 / 0))
end

-- Folds each run of `size` along the first axis. The last run may be shorter.
---@param array clarray.Array
---@param size integer
---@param fold fun(runs: clarray.Array, options: clarray.ReduceOptions): clarray.Array
---@return clarray.Array
local function fold_runs(array, size, fold)
  local pieces, whole = {}, #array // size * size
  for _, ends in ipairs { { 1, whole }, { whole + 1, #array } } do
    local count = ends[2] - ends[1] + 1
    if count > 0 then
      local shape = { -1, math.min(size, count), table.unpack(array.shape, 2) }
      pieces[#pieces + 1] = fold(array[{ ends }]:reshape(shape), { axis = 2 }):eval()
    end
  end
  return pieces[2] and ca.concatenate(pieces) or pieces[1]
end

-- Each bucket's least and greatest value, so that no spike is lost.
---@param x clarray.Array?
---@param y clarray.Array
---@return clarray.Series
local function envelope(x, y)
  local size, xs, ys = (#y - 1) // BUCKETS + 1, {}, {}
  local lows, highs = fold_runs(y, size, least):totable(), fold_runs(y, size, greatest):totable()
  local starts = x and floats(x[{ { 1, -1, size } }]):totable()
  for i = 1, #lows do
    xs[2 * i - 1] = starts and starts[i] or (i - 1) * size + 1
    xs[2 * i] = xs[2 * i - 1]
    -- Alternating the order keeps the joins between buckets along the envelope.
    ys[2 * i - 1], ys[2 * i] = table.unpack({ lows[i], highs[i], lows[i] }, i % 2 + 1, i % 2 + 2)
  end
  xs[#xs] = x and floats(x[{ { -1 } }]):item() or #y
  return { xs = xs, ys = ys, points = false }
end

-- From 0 at the axis's first end to 1 at its last. Halving first keeps the difference finite.
---@param array clarray.Array
---@param along clarray.Axis
---@return clarray.Array
local function shares(array, along)
  return ((floats(array) * 0.5 - along.first / 2) / (along.last / 2 - along.first / 2)):clip(0, 1)
end

-- One point for each cell of a grid that holds any.
---@param x clarray.Array
---@param y clarray.Array
---@return clarray.Series
local function occupied_cells(x, y)
  local across, up = axis.spanning(reduce.extent(x)), axis.spanning(reduce.extent(y))
  local cells = (shares(x, across) * (GRID_COLUMNS - 1)):round() * GRID_ROWS + (shares(y, up) * (GRID_ROWS - 1)):round()
  local count = GRID_COLUMNS * GRID_ROWS
  cells = ca.where(x:isfinite() & y:isfinite(), cells, -1)
  local xs, ys = {}, {}
  for cell, hits in ipairs(reduce.counts(cells, count, { first = -0.5, last = count - 0.5 })) do
    if hits > 0 then
      xs[#xs + 1] = axis.value_at(across, (cell - 1) // GRID_ROWS / (GRID_COLUMNS - 1))
      ys[#ys + 1] = axis.value_at(up, (cell - 1) % GRID_ROWS / (GRID_ROWS - 1))
    end
  end
  return { xs = xs, ys = ys, points = true }
end

---@param x clarray.Array
local function is_ordered(x)
  local earlier, later = x[{ { 1, -2 } }], x[{ { 2, -1 } }]
  return earlier:le(later):all() or earlier:ge(later):all()
end

---@param x clarray.Array?
---@param y clarray.Array
---@param points boolean
---@return clarray.Series
function reduce.series(x, y, points)
  local _ <close> = on_device_of(y)
  x = x and x:to(y.device)
  if #y <= MOST_POINTS then
    local xs = x and floats(x):totable() or {}
    for i = #xs + 1, #y do
      xs[i] = i
    end
    return { xs = xs, ys = floats(y):totable(), points = points }
  elseif not points and (not x or is_ordered(x)) then
    return (envelope(x, y))
  end
  return (occupied_cells(x or ca.range(1, #y), y))
end

---@param array clarray.Array
---@param bins integer
---@param along clarray.Axis
---@return integer[]
function reduce.counts(array, bins, along)
  local halved = along.last - along.first == math.huge and 0.5 or 1
  local range = { along.first * halved, along.last * halved }
  return (ca.histogram(floats(array) * halved, { bins = bins, range = range }):totable())
end

---@param array clarray.Array rows × columns × channels
---@param scale clarray.Axis
---@return clarray.Bitmap
function reduce.bitmap(array, scale)
  if array.size == 0 then
    return { width = 1, height = 1, channels = 1, bytes = "\0" }
  end
  local function mean_share(runs, options)
    return (shares(runs, scale):mean(options))
  end
  local row_runs, column_runs = (#array - 1) // LARGEST_BITMAP + 1, (array.shape[2] - 1) // LARGEST_BITMAP + 1
  array = row_runs > 1 and fold_runs(array, row_runs, mean_share) or array
  if column_runs > 1 then
    array = fold_runs(array:transpose { 2, 1, 3 }, column_runs, row_runs > 1 and ca.mean or mean_share)
    array = array:transpose { 2, 1, 3 }
  end
  array = row_runs * column_runs > 1 and array or shares(array, scale)
  local height, width, channels = table.unpack(array.shape)
  return { width = width, height = height, channels = channels, bytes = (array * 254 + 1.5):astype("uint8"):tobytes() }
end

return reduce
