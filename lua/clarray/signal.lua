-- Windows, and the spectra of a signal's frames.
---@class clarray
local ca, support = ...
---@cast support clarray.Support
local on_device_of = support.part "common/device"

local WINDOWS = "hann, hamming, blackman, blackmanharris, flattop, boxcar, bartlett"
-- The weights of cos(0 x), -cos(1 x), cos(2 x)... over one period.
local COSINE_SUMS = {
  hann = { 0.5, 0.5 },
  hamming = { 0.54, 0.46 },
  blackman = { 0.42, 0.5, 0.08 },
  blackmanharris = { 0.35875, 0.48829, 0.14128, 0.01168 },
  flattop = { 0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368 },
  boxcar = { 1 },
}
---@type table<string, clarray.DType>
local PARTS = { float32 = "float32", float64 = "float64", complex64 = "float32", complex128 = "float64" }
local DEFAULT_SIZE = 256
local MOST_ELEMENTS = 1 << 40

---@param name string
---@param phase clarray.Array From 0 to 1 over the window.
---@return clarray.Array
local function window_at(name, phase)
  if name == "bartlett" then
    return 1 - ca.abs(2 * phase - 1)
  end
  local weights = COSINE_SUMS[name]
  local sum = phase * 0 + weights[1]
  for k = 1, #weights - 1 do
    sum = sum + (-1) ^ k * weights[k + 1] * ca.cos(2 * math.pi * k * phase)
  end
  return sum
end

-- Topic: transforms

---A periodic window, as for spectra, or a symmetric one, as for filters.
---Example: `ca.window("hann", 4)` gives `{ 0, 0.5, 1, 0.5 }`
---@param name clarray.WindowName
---@param n integer
---@param options? { dtype: clarray.DType?, symmetric: boolean? }
---@return clarray.Array
function ca.window(name, n, options)
  options = support.options("dtype, symmetric", options)
  if type(name) ~= "string" then
    support.fail("name must be a string, one of " .. WINDOWS)
  end
  support.choice({ name = name }, "name", WINDOWS)
  n = support.integer(n, "n")
  if n < 0 then
    support.fail(("n must be at least 0, not %d"):format(n))
  end
  local period = support.boolean(options, "symmetric", false) and n - 1 or n
  local window = n <= 1 and ca.ones(n) or window_at(name, ca.range(0, n - 1) / period)
  if options.dtype ~= nil then
    window = window:astype(options.dtype)
    if not PARTS[window.dtype] then
      support.fail(("a window needs a floating dtype, not %s"):format(window.dtype))
    end
  end
  return window:eval()
end

-- Reads the options `size`, `hop` and `window`, and makes the window in the precision of `array`.
---@param array clarray.Array
---@param options table
---@param default_size integer
---@return clarray.Array window, integer size, integer hop
local function framing(array, options, default_size)
  local window = options.window == nil and "hann" or options.window ---@type any
  local named = type(window) == "string"
  if named then
    support.choice(options, "window", WINDOWS)
  else
    window = support.array(window)
    if window.ndim ~= 1 or window.dtype:find "complex" then
      support.fail "the window must be a name or a real vector"
    end
  end
  local size = support.integer(options.size or (named and default_size or #window), "size")
  local hop = support.integer(options.hop or size - size // 2, "hop")
  if size < 1 or hop < 1 then
    support.fail(("size and hop must be at least 1, not %d and %d"):format(size, hop))
  elseif size > MOST_ELEMENTS or hop > MOST_ELEMENTS then
    support.fail(("size and hop must be at most 2^40, not %d and %d"):format(size, hop))
  elseif not named and #window ~= size then
    support.fail(("the window has %d points, but size is %d"):format(#window, size))
  end
  ---@type any
  local dtype = PARTS[array.dtype] or (array.device.fp64 and "float64" or "float32")
  window = named and ca.window(window, size) or window
  return window.dtype == dtype and window or window:astype(dtype), size, hop
end

---@param frames clarray.Array
---@param engine clarray.Engine?
---@return clarray.Array
local function spectra_of(frames, engine)
  return ((frames.dtype:find "complex" and ca.fft or ca.rfft)(frames, { engine = engine }))
end

---The spectra of the whole frames of the last axis, as frames × bins.
---Example: `ca.stft(ca.ones(1024), { size = 256, hop = 128 }).shape` gives `{ 7, 129 }`
---@param signal clarray.ArrayLike
---@param options? clarray.FrameOptions
---@return clarray.Array
function ca.stft(signal, options)
  options = support.options("size, hop, window, engine", options)
  local _ <close> = on_device_of(signal)
  signal = support.array(signal)
  local window, size, hop = framing(signal, options, DEFAULT_SIZE)
  return (spectra_of(signal:frames(size, hop) * window, options.engine))
end

-- Pairs of nothing for all axes but the last ones, which get `...`.
---@param array clarray.Array
---@param nothing integer[]
---@param ... integer[]
---@return integer[][]
local function last_axes(array, nothing, ...)
  local entries, leading = {}, array.ndim - select("#", ...)
  for axis = 1, array.ndim do
    entries[axis] = axis <= leading and nothing or select(axis - leading, ...)
  end
  return entries
end

---@param array clarray.Array
---@return clarray.Array
local function join_last_axes(array)
  local shape = array.shape
  local length = table.remove(shape)
  shape[#shape] = shape[#shape] * length
  return (array:reshape(shape))
end

-- Cuts each frame into `layers` pieces of `hop`. The pieces that overlap lie along a diagonal of
-- frames and layers, so that one strided view and one sum add them all.
---@param frames clarray.Array
---@param hop integer
---@return clarray.Array
local function overlap_add(frames, hop)
  local count, size = frames.shape[frames.ndim - 1], frames.shape[frames.ndim]
  local layers = math.max(2, (size + hop - 1) // hop)
  local margin = layers - 1
  local flat = join_last_axes(frames:pad(last_axes(frames, { 0, 0 }, { margin, margin }, { 0, layers * hop - size })))
  local from_first_diagonal = flat[last_axes(flat, {}, { margin * hop + 1, -1 })]
  local diagonals = from_first_diagonal:frames((margin * margin + 1) * hop, layers * hop)
  local sums = join_last_axes(diagonals:frames(hop, margin * hop):sum { axis = -2 })
  return sums[last_axes(sums, {}, { 1, count > 0 and (count - 1) * hop + size or 0 })]
end

---The signal whose stft is nearest to `spectra`. It is 0 where no window reaches.
---Example: `ca.istft({ { 3, -1 }, { 5, -1 } }, { hop = 1, window = "boxcar" })` gives `{ 1, 2, 3 }`
---@param spectra clarray.ArrayLike
---@param options? clarray.FrameOptions
---@return clarray.Array
function ca.istft(spectra, options)
  options = support.options("size, hop, window, engine", options)
  local _ <close> = on_device_of(spectra)
  spectra = support.array(spectra)
  if spectra.ndim < 2 then
    support.fail "expected an array of frames × bins"
  end
  local count, bins = spectra.shape[spectra.ndim - 1], spectra.shape[spectra.ndim]
  local window, size, hop = framing(spectra, options, 2 * (bins - 1))
  if bins ~= size // 2 + 1 and bins ~= size then
    support.fail(("frames of size %d have %d bins, or %d if complex, not %d"):format(size, size // 2 + 1, size, bins))
  end
  local frames = (bins == size // 2 + 1 and ca.irfft or ca.ifft)(spectra, { n = size, engine = options.engine })
  local energy = overlap_add((window ^ 2):broadcast_to { count, size }, hop)
  local reached = energy:gt(1e-10 * (window ^ 2):max { keepdims = true })
  return overlap_add(frames * window, hop) * reached / (energy + ~reached)
end

---Welch's estimate of the power spectral density: the mean power of the frames' spectra.
---Example: `ca.welch({ 1, -1, 1, -1 }, { window = "boxcar", scaling = "spectrum" })` gives `{ 0, 0, 1 }, { 0, 0.25, 0.5 }`
---@param signal clarray.ArrayLike
---@param options? clarray.WelchOptions
---@return clarray.Array power, clarray.Array frequencies
function ca.welch(signal, options)
  options = support.options("size, hop, window, rate, scaling, detrend, engine", options)
  local _ <close> = on_device_of(signal)
  signal = support.array(signal)
  local density = support.choice(options, "scaling", "density, spectrum") == 1
  local rate = support.number(options.rate or 1, "rate")
  if not (rate > 0 and rate < math.huge) then
    support.fail(("rate must be finite and above 0, not %s"):format(rate))
  end
  local length = signal.shape[support.axis(-1, signal)]
  local window, size, hop = framing(signal, options, math.min(DEFAULT_SIZE, math.max(length, 1)))
  if length < size then
    support.fail(("the signal has %d samples, too few for a frame of %d"):format(length, size))
  end
  local frames, complex = signal:frames(size, hop), signal.dtype:find "complex"
  if support.boolean(options, "detrend", true) then
    frames = frames - frames:mean { axis = -1, keepdims = true }
  end
  local spectra = spectra_of(frames * window, options.engine)
  local power = (spectra:real() ^ 2 + spectra:imag() ^ 2):mean { axis = -2 }
  local gain = density and (window ^ 2):sum { keepdims = true } * rate or window:sum { keepdims = true } ^ 2
  if not complex then
    local bins = ca.range(0, size // 2)
    gain = gain / ((2 * bins % size):ne(0):astype(gain.dtype) + 1) -- the other bins stand for two
  end
  return power / gain, (complex and ca.fftfreq or ca.rfftfreq)(size, 1 / rate)
end
