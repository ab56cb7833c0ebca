-- Transforms over several axes, and the order of frequencies.
---@class clarray
local ca, support = ...
---@cast support clarray.Support

---@param array clarray.Array
---@param count integer
---@return integer[]
local function last_axes(array, count)
  local axes = {}
  for i = 1, count do
    axes[i] = i - count - 1
  end
  return support.axes(axes, array)
end

-- The axes to transform, and the length for each or nothing.
---@param array clarray.Array
---@param options clarray.FftnOptions
---@param rank integer?
---@return integer[] axes, integer[] lengths
local function axes_and_lengths(array, options, rank)
  local lengths = options.shape ~= nil and support.integers(options.shape, "shape") or nil
  local axes = options.axes ~= nil and support.axes(options.axes, array)
    or last_axes(array, rank or (lengths and #lengths) or array.ndim)
  if lengths and #lengths ~= #axes then
    support.fail(("shape has %d lengths for %d axes"):format(#lengths, #axes))
  elseif #axes == 0 then
    support.fail "there is no axis to transform"
  end
  return axes, lengths or {}
end

-- The last axis listed is the real one, so it comes first on the way there and last on the way back.
---@param name "fft"|"ifft"|"rfft"|"irfft"
---@param rank integer?
---@return fun(array: clarray.ArrayLike, options?: clarray.FftnOptions): clarray.Array
local function over_axes(name, rank)
  local on_last, on_others = ca[name], ca[name:gsub("r", "")]
  return function(array, options)
    options = support.options("shape, axes, norm, engine", options)
    local result = support.array(array)
    local axes, lengths = axes_and_lengths(result, options, rank)
    for step = 1, #axes do
      local at = name == "irfft" and step or #axes + 1 - step
      local along = { n = lengths[at], axis = axes[at], norm = options.norm, engine = options.engine }
      -- Evaluating a step frees the one before it, so only two are alive at a time. The first may
      -- run with the second.
      local before <close> = step > 2 and result:eval() or step == 2 and result or nil
      result = (at == #axes and on_last or on_others)(before or result, along)
    end
    return result
  end
end

ca.fftn, ca.ifftn, ca.rfftn, ca.irfftn = over_axes "fft", over_axes "ifft", over_axes "rfft", over_axes "irfft"
ca.fft2, ca.ifft2 = over_axes("fft", 2), over_axes("ifft", 2)
ca.rfft2, ca.irfft2 = over_axes("rfft", 2), over_axes("irfft", 2)

---@param direction 1|-1
---@return fun(array: clarray.ArrayLike, options?: { axes: integer|integer[]? }): clarray.Array
local function shifter(direction)
  return function(array, options)
    options = support.options("axes", options)
    array = support.array(array)
    local axes = options.axes ~= nil and support.axes(options.axes, array) or last_axes(array, array.ndim)
    local shifts = {}
    for i, axis in ipairs(axes) do
      shifts[i] = direction * (array.shape[axis] // 2)
    end
    return #axes > 0 and array:roll(shifts, { axis = axes }) or array:copy()
  end
end

ca.fftshift, ca.ifftshift = shifter(1), shifter(-1)

---@param n integer
---@param spacing number?
---@return integer n, number duration
local function check_sampling(n, spacing)
  n, spacing = support.integer(n, "n"), support.number(spacing == nil and 1 or spacing, "the spacing")
  if n < 1 or spacing == 0 then
    support.fail(("needs at least 1 sample and a spacing other than 0, not %d and %s"):format(n, spacing))
  end
  return n, n * (spacing + 0.0)
end

-- Topic: transforms

---The frequency of each bin of `fft`, for samples that are `spacing` apart.
---Example: `ca.fftfreq(4, 1 / 8)` gives `{ 0, 2, -4, -2 }`
---@param n integer
---@param spacing? number
---@return clarray.Array
function ca.fftfreq(n, spacing)
  local count, duration = check_sampling(n, spacing)
  return ((ca.range(0, count - 1) + count // 2) % count - count // 2) / duration
end

---The frequency of each bin of `rfft`.
---Example: `ca.rfftfreq(4, 1 / 8)` gives `{ 0, 2, 4 }`
---@param n integer
---@param spacing? number
---@return clarray.Array
function ca.rfftfreq(n, spacing)
  local count, duration = check_sampling(n, spacing)
  return ca.range(0, count // 2) / duration
end
