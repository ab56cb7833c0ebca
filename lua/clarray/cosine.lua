-- Discrete cosine transforms, as Fourier transforms of twice the length between two products.
---@class clarray
local ca, support = ...
---@cast support clarray.Support
local on_device_of = support.part "common/device"

local INVERSE_TYPES = { 1, 3, 2, 4 }
local MOST_POINTS = 1 << 39 -- half of what a Fourier transform takes

---@class clarray.CosinePlan
---@field n integer
---@field axis integer
---@field scale number
---@field edge number What an orthonormal transform multiplies the end points by, and otherwise 1.

-- Multiplies the axis by factors(positions), which are worked out in the device's best precision.
---@param array clarray.Array
---@param axis integer
---@param factors fun(positions: clarray.Array): clarray.Array
---@return clarray.Array
local function weighted(array, axis, factors)
  local shape, weights = { array.shape[axis] }, factors(ca.range(0, array.shape[axis] - 1))
  for later = 2, array.ndim - axis + 1 do
    shape[later] = 1
  end
  if array.dtype == "float32" or array.dtype == "complex64" then
    weights = weights:astype(weights.dtype:find "complex" and "complex64" or "float32")
  end
  return array * weights:reshape(shape)
end

---@param half_turns clarray.Array
---@return clarray.Array
local function rotation(half_turns)
  return (ca.complex(ca.cos(math.pi * half_turns), ca.sin(math.pi * half_turns)))
end

-- `factor` where chosen, and 1 elsewhere.
---@param chosen clarray.Array
---@param factor number
---@return clarray.Array
local function only_at(chosen, factor)
  return chosen * (factor - 1.0) + 1
end

---@type (fun(x: clarray.Array, plan: clarray.CosinePlan): clarray.Array)[]
local TYPES = {}

TYPES[1] = function(x, plan)
  local last = plan.n - 1
  local ends = weighted(x, plan.axis, function(j)
    return only_at((j % last):eq(0), plan.edge)
  end)
  local sums = ca.irfft(ends, { n = 2 * last, keep = plan.n, axis = plan.axis, norm = "forward" })
  return weighted(sums, plan.axis, function(k)
    return only_at((k % last):eq(0), 1 / plan.edge) * plan.scale
  end)
end

TYPES[2] = function(x, plan)
  local spectrum = ca.rfft(x, { n = 2 * plan.n, keep = plan.n, axis = plan.axis })
  return weighted(spectrum, plan.axis, function(k)
    return rotation(k / (-2 * plan.n)) * only_at(k:eq(0), 1 / plan.edge) * (2 * plan.scale)
  end):real()
end

TYPES[3] = function(x, plan)
  local spectrum = weighted(x, plan.axis, function(j)
    return rotation(j / (2 * plan.n)) * only_at(j:eq(0), plan.edge) * plan.scale
  end)
  return (ca.irfft(spectrum, { n = 2 * plan.n, keep = plan.n, axis = plan.axis, norm = "forward" }))
end

TYPES[4] = function(x, plan)
  local turned = weighted(x, plan.axis, function(j)
    return rotation(j / (-2 * plan.n))
  end)
  return weighted(ca.fft(turned, { n = 2 * plan.n, keep = plan.n, axis = plan.axis }), plan.axis, function(k)
    return rotation((2 * k + 1) / (-4 * plan.n)) * (2 * plan.scale)
  end):real()
end

---@param array clarray.Array
---@param options clarray.DctOptions
---@param inverse boolean
---@return integer type, clarray.CosinePlan
local function plan_for(array, options, inverse)
  local kind, axis = support.integer(options.type or 2, "type"), support.axis(options.axis or -1, array)
  local n, least = support.integer(options.n or array.shape[axis], "n"), kind == 1 and 2 or 1
  support.choice(options, "norm", "backward, ortho, forward")
  if not TYPES[kind] then
    support.fail(("type must be 1, 2, 3 or 4, not %d"):format(kind))
  elseif n < least then
    support.fail(("a transform of type %d needs n of at least %d, not %d"):format(kind, least, n))
  elseif n > MOST_POINTS then
    support.fail(("n must be at most 2^39, not %d"):format(n))
  end
  local period, plan = kind == 1 and 2 * (n - 1) or 2 * n, { n = n, axis = axis, scale = 1, edge = 1 }
  if options.norm == "ortho" then
    plan.scale, plan.edge = period ^ -0.5, math.sqrt(2)
  elseif (options.norm or "backward") == (inverse and "backward" or "forward") then
    plan.scale = 1 / period
  end
  return inverse and INVERSE_TYPES[kind] or kind, plan
end

---@param array clarray.ArrayLike
---@param options clarray.DctOptions?
---@param inverse boolean
---@return clarray.Array
local function cosine_transform(array, options, inverse)
  options = support.options("type, n, axis, norm", options)
  local _ <close> = on_device_of(array)
  local x = support.array(array)
  local kind, plan = plan_for(x, options, inverse)
  local cut = {}
  for axis = 1, plan.axis do
    cut[axis] = axis == plan.axis and plan.n < x.shape[axis] and { 1, plan.n } or {}
  end
  x = x[cut]
  if x.dtype:find "complex" then
    return (ca.complex(TYPES[kind](x:real(), plan), TYPES[kind](x:imag(), plan)))
  end
  return (TYPES[kind](x, plan))
end

-- Topic: transforms

---The discrete cosine transform along one axis, of type 2 by default.
---Example: `ca.dct { 1, 1, 1, 1 }` gives `{ 8, 0, 0, 0 }`
---@param array clarray.ArrayLike
---@param options? clarray.DctOptions
---@return clarray.Array
function ca.dct(array, options)
  return (cosine_transform(array, options, false))
end

---The inverse of `dct`.
---Example: `ca.idct { 8, 0, 0, 0 }` gives `{ 1, 1, 1, 1 }`
---@param array clarray.ArrayLike
---@param options? clarray.DctOptions
---@return clarray.Array
function ca.idct(array, options)
  return (cosine_transform(array, options, true))
end
