local ca = require "clarray"
local support = require "spec.support"
local reference = require "spec.fft.reference"

-- A GPU builds a program for each length, so it takes every eleventh of these.
local stride = ca.tune({}).cpu_shaped and 1 or 11

describe("transforms of rows", function()
  for _, name in ipairs(reference.names) do
    it(name .. " matches FFTW at every length up to 128", function()
      for n = 1, 128, stride do
        reference.check_length(name, "complex64", 19, n, 1)
      end
    end)
  end

  it("match FFTW in double precision", function()
    for n = 2, ca.device().fp64 and 128 or 0, 2 * stride do
      reference.check_length("fft", "complex128", 3, n - 1, 1)
      reference.check_length("ifft", "complex128", 3, n, 1)
      reference.check_length("rfft", "complex128", 3, n, 1)
    end
  end)

  it("match FFTW at lengths that fill the chip, or need several passes", function()
    for _, n in ipairs { 1000, 1024, 2310, 4096, 6000, 7 ^ 5, 3 ^ 11, 2 ^ 20 } do
      reference.check_length("fft", "complex64", n < 1e4 and 17 or 1, math.tointeger(n), 1)
    end
    reference.check_length("ifft", "complex64", 2, 44100, 1)
    reference.check_length("rfft", "complex64", 3, 48000, 1)
    reference.check_length("irfft", "complex64", 3, 48000, 1)
  end)

  it("match FFTW where a CPU folds a row into its lanes", function()
    support.tuned({ cpu_shaped = true }, function()
      for _, name in ipairs(reference.names) do
        for _, points in ipairs { 256, 16 * 17, 16 * 45, 16 * 127, 32768 } do
          reference.check_length(name, "complex64", 3, name:find "r" and 2 * points or points, 1)
        end
        local input = reference.noise({ 3, 401 }, reference.input_dtype(name, "complex64"))
        reference.check(name, input, { n = 1056 }) -- padded
        reference.check(name, input:tile { 1, 3 }:eval(), { n = 544 }) -- cut
      end
      reference.check_length("ifft", "complex64", 3, 16 * 7 * 11 * 13, 1)
      reference.check_length("rfft", support.complex_dtypes[#support.complex_dtypes], 3, 32 * 21, 1)
    end)
  end)

  it("match FFTW where a CPU packs short rows into each lane", function()
    support.tuned({ cpu_shaped = true }, function()
      for _, n in ipairs { 1, 2, 3, 6, 11, 13, 15, 17, 30, 59 } do
        reference.check_length("fft", "complex64", 301, n, 1)
        reference.check_length("ifft", "complex64", 9001, n, 1)
      end
    end)
  end)

  it("match FFTW at lengths with large prime factors", function()
    for _, n in ipairs { 131, 1009, 2 * 509, 65537 } do
      reference.check_length("fft", "complex64", 5, n, 1)
    end
    reference.check_length("ifft", "complex64", 5, 1009, 1)
    reference.check_length("rfft", "complex64", 5, 2 * 509, 1)
    reference.check_length("irfft", "complex64", 5, 2 * 509, 1)
  end)

  it("match FFTW at a seeded sample of lengths", function()
    math.randomseed(3)
    for _ = 1, 24 // stride do
      reference.check_length("fft", support.complex_dtypes[#support.complex_dtypes], 2, reference.random_length(17), 1)
    end
  end)
end)
