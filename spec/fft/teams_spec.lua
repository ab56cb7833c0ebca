-- The kernels shaped for a GPU, on whichever device this is.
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

  on_gpu_shape("take three passes on a small device", { group = 4, local_bytes = 16384 }, function()
    reference.check_length("ifft", "complex64", 2, 1200, 1)
  end)
end)

describe("lanes", function()
  it("work in little local memory", function()
    support.tuned({ cpu_shaped = true, local_bytes = 16384 }, function()
      reference.check_length("ifft", "complex64", 2, 45 * 44 * 40, 1)
    end)
  end)
end)
