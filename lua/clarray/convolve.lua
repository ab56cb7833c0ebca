-- Convolution of vectors: by direct sums, by one transform, or by overlap-save.
---@class clarray
local ca, support = ...
---@cast support clarray.Support
local on_device_of = support.part "common/device"

local MOST_DIRECT_TAPS = 12
local MOST_DIRECT_PRODUCTS = 1 << 17 -- fewer take less time than the launches of a transform
local LEAST_BLOCK = 1024

-- Each method gives `count` elements of the full convolution, after skipping some.
---@alias clarray.Convolver fun(signal: clarray.Array, taps: clarray.Array, skipped: integer, count: integer): clarray.Array

-- The signal between zeros, from the first sample that a result needs, and `length` long at least.
---@param signal clarray.Array
---@param before integer
---@param length integer
---@return clarray.Array
local function padded(signal, before, length)
  local after = math.max(0, length - before - #signal)
  return before + after > 0 and signal:pad { { before, after } } or signal
end

---@type clarray.Convolver
local function direct(signal, taps, skipped, count)
  local shifts <close> = padded(signal, #taps - 1 - skipped, count + #taps - 1):frames(count, 1)
  -- Written out, a few terms read each sample from the cache and need no arithmetic on indices.
  if #taps <= MOST_DIRECT_TAPS and count * #taps > MOST_DIRECT_PRODUCTS then
    local sums = shifts[1] * taps[{ { -1, -1 } }]
    for k = 2, #taps do
      sums = sums + shifts[k] * taps[{ { -k, -k } }]
    end
    return sums
  end
  local sums = (shifts * taps:flip():reshape { #taps, 1 }):sum { axis = 1 }
  return sums.dtype == signal.dtype and sums or sums:astype(signal.dtype)
end

---@param array clarray.Array
---@return function forward, function inverse
local function transforms_for(array)
  if array.dtype:find "complex" then
    return ca.fft, ca.ifft
  end
  return ca.rfft, ca.irfft
end

---@type clarray.Convolver
local function by_transform(signal, taps, skipped, count)
  local forward, inverse = transforms_for(signal)
  local n = 2 * ca.fast_length((#signal + #taps) // 2)
  local spectrum = forward(signal, { n = n }) * forward(taps, { n = n })
  return inverse(spectrum, { n = n, keep = skipped + count })[{ { skipped + 1, -1 } }]
end

---@param taps clarray.Array
---@return integer
local function block_size(taps)
  local size = LEAST_BLOCK
  while size < 4 * #taps do
    size = 2 * size
  end
  return size
end

-- Correlating with the reversed taps puts a block's valid results first, so only those are stored.
---@type clarray.Convolver
local function overlap_save(signal, taps, skipped, count)
  local forward, inverse = transforms_for(signal)
  local size = block_size(taps)
  local hop = size - #taps + 1
  local blocks = padded(signal, #taps - 1 - skipped, (count - 1) // hop * hop + size):frames(size, hop)
  local response = forward(taps:flip():conj(), { n = size }):conj()
  return inverse(forward(blocks) * response, { keep = hop }):reshape(-1)[{ { 1, count } }]
end

local METHODS = { direct = direct, fft = by_transform, overlap_save = overlap_save }

---@param signal clarray.Array
---@param taps clarray.Array
---@param name string?
---@return clarray.Convolver
local function method_for(signal, taps, name)
  local exact = not (signal.dtype:find "float" or signal.dtype:find "complex")
  if METHODS[name] and name ~= "direct" and exact then
    support.fail(("the method '%s' would round %s: convert to a float first"):format(name, signal.dtype))
  elseif METHODS[name] then
    return METHODS[name]
  elseif exact or #taps <= MOST_DIRECT_TAPS or #signal * #taps <= MOST_DIRECT_PRODUCTS then
    return direct
  end
  return #signal > 2 * block_size(taps) and overlap_save or by_transform
end

---@param a clarray.ArrayLike
---@param b clarray.ArrayLike
---@return clarray.Array, clarray.Array
local function vectors_of_one_dtype(a, b)
  local _ <close> = on_device_of(a, b)
  local first, second = support.array(a), support.array(b)
  if first.ndim > 1 or second.ndim > 1 then
    support.fail(("expected vectors, not an array of %d axes"):format(math.max(first.ndim, second.ndim)))
  end
  -- A product of no elements gives the promoted dtype for nothing.
  local dtype = (first:reshape(-1)[{ { 1, 0 } }] * second:reshape(-1)[{ { 1, 0 } }]).dtype
  local function converted(array)
    return (array.dtype == dtype and array or array:astype(dtype)):reshape(-1)
  end
  return converted(first), converted(second)
end

---@param a clarray.Array
---@param b clarray.Array
---@param options? clarray.ConvolveOptions
---@param correlating boolean
---@return clarray.Array
local function convolve(a, b, options, correlating)
  options = support.options("mode, method", options)
  support.choice(options, "mode", "full, same, valid")
  support.choice(options, "method", "auto, direct, fft, overlap_save")
  local swapped = #b > #a
  local signal, taps = swapped and b or a, swapped and a or b
  if #taps == 0 then
    return taps:copy()
  end
  local mode = options.mode or (correlating and "valid" or "full")
  local skipped, count = 0, #signal + #taps - 1
  if mode == "same" then
    -- NumPy centres an even number of taps the other way when it swaps a correlation's arguments.
    skipped, count = (correlating and swapped and #taps or #taps - 1) // 2, #signal
  elseif mode == "valid" then
    skipped, count = #taps - 1, #signal - #taps + 1
  end
  return (method_for(signal, taps, options.method)(signal, taps, skipped, count))
end

-- Topic: transforms

---The convolution of two vectors; the full one by default.
---Example: `ca.convolve({ 1, 2, 3 }, { 1, 1 })` gives `{ 1, 3, 5, 3 }`
---@param a clarray.ArrayLike
---@param b clarray.ArrayLike
---@param options? clarray.ConvolveOptions
---@return clarray.Array
function ca.convolve(a, b, options)
  local first, second = vectors_of_one_dtype(a, b)
  return (convolve(first, second, options, false))
end

---The sums of a[n + k] * conj(b[n]); by default only where the vectors overlap wholly.
---Example: `ca.correlate({ 1, 2, 3 }, { 1, 10 })` gives `{ 21, 32 }`
---@param a clarray.ArrayLike
---@param b clarray.ArrayLike
---@param options? clarray.ConvolveOptions
---@return clarray.Array
function ca.correlate(a, b, options)
  local first, second = vectors_of_one_dtype(a, b)
  return (convolve(first, (second.dtype:find "complex" and second:conj() or second):flip(), options, true))
end
