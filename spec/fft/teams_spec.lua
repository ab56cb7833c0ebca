-- The kernels shaped for a GPU, on whichever device this is.
local ca = require "clarray"
local support = require "spec.support"
local reference = require "spec.fft.reference"

local function on_gpu_shape(title, settings, fn)
  it(title, function()
    settings.cpu_shaped = false
    support.tuned(settings, fn)
  end)
end

describe("teams of work-items", function()
  on_gpu_shape("transform rows in one stage and in several", {}, function()
    reference.check_length("fft", "complex64", 70, 7, 1)
    reference.check_length("ifft", "complex64", 5, 1000, 1)
    reference.check_length("rfft", support.complex_dtypes[#support.complex_dtypes], 5, 286, 1)
    reference.check_length("irfft", "complex64", 5, 128, 1)
  end)

  on_gpu_shape("transform columns that are padded", {}, function()
    reference.check("rfft", reference.noise({ 2, 33, 19 }, "float32"), { n = 60, axis = 2 })
    reference.check("irfft", reference.noise({ 2, 20, 19 }, "complex64"), { n = 60, axis = 2, keep = 60 })
  end)

  on_gpu_shape("take primes by Rader's algorithm and by Bluestein's", {}, function()
    reference.check_length("ifft", "complex64", 5, 101, 1)
    reference.check_length("fft", "complex64", 5, 2 * 67, 1)
  end)

  -- A device without that much local memory takes more passes instead.
  local large = math.max(ca.tune({}).local_bytes, ca.tune({}).large_local_bytes)
  on_gpu_shape("grow large to save a pass", { group = 64, local_bytes = 16384, large_local_bytes = large }, function()
    reference.check_length("fft", "complex64", 300, 4096, 1)
    reference.check_length("rfft", "complex64", 2, 6000, 1)
    reference.check_length("ifft", "complex64", 1, 1024, 9)
  end)

  local narrow = { local_bytes = 16384, large_local_bytes = 0 }
  on_gpu_shape("hand narrow columns over as strips", narrow, function()
    reference.check_length("ifft", "complex64", 2, 400 * 400, 1)
    local stack = reference.noise({ 2, 400, 12 }, "complex64")
    for _, rows in ipairs { 400, 384, 420 } do
      reference.check_axes("fft", stack, { axes = { 2, 3 }, shape = { rows, 12 } })
    end
    local rows = stack:fft()
    reference.check_steps(stack, { { "fft", 3 }, { "ifft", 2 } }, nil, rows:ifft { axis = 2 })
    reference.check_steps(stack, { { "fft", 3 } }, nil, rows)
  end)

  local small = { group = 4, local_bytes = 16384, large_local_bytes = 0 }
  on_gpu_shape("take three passes on a small device", small, function()
    reference.check_length("ifft", "complex64", 2, 1200, 1)
  end)
end)

describe("long real transforms", function()
  it("take half as many points through their passes, also when padded or cut", function()
    for _, cpu_shaped in ipairs { true, false } do
      support.tuned(reference.small_chip(cpu_shaped), function()
        local n = cpu_shaped and 2 * 21 * 35 or 2 * 63 * 65
        for _, given in ipairs { n, n - 402, n + 4 } do
          reference.check("rfft", reference.noise({ 3, given }, "float32"), { n = n, axis = 2 })
          reference.check("irfft", reference.noise({ 3, given // 2 + 1 }, "complex64"), { n = n, axis = 2 })
        end
        local x = reference.noise({ 2, n }, "float32")
        local spectra = ca.rfft(x):eval()
        reference.close(spectra[{ {}, { 1, 100 } }], ca.rfft(x, { keep = 100 }))
        reference.close(x[{ {}, { 1, 100 } }], ca.irfft(spectra, { keep = 100 }))
        local growth = support.counted(function()
          ca.rfft(x):eval()
        end)
        assert.is_true(growth.bytes_peak < 2.6 * 4 * x.size) -- two buffers, which the pool may round up
      end)
    end
  end)
end)

describe("lanes", function()
  it("work in little local memory", function()
    support.tuned({ cpu_shaped = true, local_bytes = 16384 }, function()
      reference.check_length("ifft", "complex64", 2, 45 * 44 * 40, 1)
    end)
  end)
end)
