-- Makes inputs for transforms, and compares their results with FFTW's.
local ca = require "clarray"
local fftw = require "spec.fft.fftw"

local reference = {}

local seed = 0

local function product(shape, first, last)
  local size = 1
  for axis = first or 1, last or #shape do
    size = size * shape[axis]
  end
  return size
end

-- Fresh uniform noise of a floating dtype.
function reference.noise(shape, dtype)
  seed = seed + 1
  local complex = dtype:find "complex"
  local bytes = fftw.noise(product(shape) * (complex and 2 or 1), seed)
  return ca.frombytes(bytes, { dtype = complex and "complex64" or "float32", shape = shape }):astype(dtype):eval()
end

-- The dtype that a transform takes, in the precision of a complex one.
function reference.input_dtype(name, dtype)
  return name:find "^rfft" and (dtype == "complex64" and "float32" or "float64") or dtype
end

local function values_of(array)
  return fftw.load(array:tobytes(), array.dtype)
end

local function is_smooth(n)
  for _, prime in ipairs { 2, 3, 5, 7 } do
    while n % prime == 0 do
      n = n // prime
    end
  end
  return n == 1
end

local function check_error(expected, actual, smooth, label)
  local single = actual.dtype == "complex64" or actual.dtype == "float32"
  local bound = (single and 1e-6 or 2e-15) * (smooth and 1 or 3)
  local found = fftw.error(expected, values_of(actual))
  assert(found < bound, ("%s: the relative error is %g"):format(label, found))
  return found
end

function reference.close(expected, actual, label)
  assert(table.concat(expected.shape, " ") == table.concat(actual.shape, " "), "the shapes differ")
  return check_error(values_of(expected), actual, false, label or "value")
end

-- Checks `actual` against transforms { name, axis, n } of `input`, done in turn.
function reference.check_steps(input, steps, norm, actual)
  local values, shape, smooth = values_of(input), input.shape, true
  local label = ("%s {%s}"):format(input.dtype, table.concat(shape, ", "))
  for _, step in ipairs(steps) do
    local name, axis, n = step[1], step[2], step[3]
    n = n or (name == "irfft" and 2 * (shape[axis] - 1) or shape[axis])
    local divides = (norm == "forward") ~= (name:sub(1, 1) == "i")
    local scale = norm == "ortho" and n ^ -0.5 or divides and 1 / n or 1
    values = fftw.transform(values, name, product(shape, 1, axis - 1), shape[axis], product(shape, axis + 1), n, scale)
    shape[axis] = name == "rfft" and n // 2 + 1 or n
    smooth = smooth and is_smooth(n)
    label = ("%s, %s of %d on axis %d"):format(label, name, n, axis)
  end
  assert(table.concat(shape, " ") == table.concat(actual.shape, " "), label .. ": the shape is wrong")
  return check_error(values, actual, smooth, label)
end

-- Runs fft, ifft, rfft or irfft, and checks it.
function reference.check(name, input, options)
  options = options or {}
  local axis = options.axis or -1
  local step = { name, axis < 0 and input.ndim + 1 + axis or axis, options.n }
  return reference.check_steps(input, { step }, options.norm, ca[name](input, options))
end

-- Settings under which a few thousand points take two passes.
function reference.small_chip(cpu_shaped)
  return { cpu_shaped = cpu_shaped, local_bytes = cpu_shaped and 32768 or 16384, large_local_bytes = 0 }
end

-- Checks a transform of n points along the middle of {outer, n, inner}.
function reference.check_length(name, dtype, outer, n, inner, engine)
  local shape = { outer, name == "irfft" and n // 2 + 1 or n, inner }
  local input = reference.noise(shape, reference.input_dtype(name, dtype))
  return reference.check(name, input, { axis = 2, n = n, engine = engine })
end

-- Runs fftn, ifftn, rfftn or irfftn over options.axes, and checks it.
function reference.check_axes(name, input, options)
  local steps, axes = {}, options.axes
  for at, axis in ipairs(axes) do
    local step = { at == #axes and name or name:gsub("r", ""), axis, options.shape and options.shape[at] }
    table.insert(steps, name == "irfft" and #steps + 1 or 1, step)
  end
  return reference.check_steps(input, steps, options.norm, ca[name .. "n"](input, options))
end

reference.names = { "fft", "ifft", "rfft", "irfft" }

local function pick(list)
  return list[math.random(#list)]
end

-- Spread evenly over the powers of two up to 2^bits.
function reference.random_length(bits)
  return math.floor(2 ^ (7 + (bits - 7) * math.random()))
end

local function shuffled(count)
  local order = {}
  for i = 1, count do
    table.insert(order, math.random(i), i)
  end
  return order
end

function reference.check_random_layout(dtype)
  local name, rank, shape, slices = pick(reference.names), math.random(4), {}, {}
  for axis = 1, rank do
    shape[axis] = pick { 1, 2, 5, 12, 17, 24 }
    slices[axis] = pick { {}, {}, { -1, 1, -1 }, { 1, -1, 2 } }
  end
  local view = reference.noise(shape, reference.input_dtype(name, dtype))[slices]:transpose(shuffled(rank))
  local options = { axes = { table.unpack(shuffled(rank), 1, math.random(rank)) }, shape = {} }
  for at, axis in ipairs(options.axes) do
    options.shape[at] = pick { view.shape[axis], math.random(20) }
  end
  options.norm = pick { "backward", "ortho", "forward" }
  return reference.check_axes(name, view, options)
end

return reference
