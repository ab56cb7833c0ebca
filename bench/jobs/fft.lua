-- Fourier transforms, alone and in pipelines.
local ca = require "clarray"

local function points(gpu)
  return gpu and 1 << 24 or 1 << 22
end

local function power(x, window)
  return ca.abs(ca.rfft(x * window)) ^ 2
end

local function signals_and_window(data, gpu)
  return data.normal { gpu and 65536 or 4096, 1024 }, data.uniform(1024)
end

local function rows_of(length, target, dtype)
  return {
    name = ("rows of %d%s"):format(length, dtype and " " .. dtype or ""), target = target, tolerance = 1e-5,
    run = ca.fft,
    inputs = function(data, gpu)
      return data.normal({ points(gpu) // length, length }, dtype or "complex64")
    end,
  }
end

local PIPELINE = { gpu = 3, cpu = 2 }

local jobs = {
  { name = "power spectrogram", target = PIPELINE, tolerance = 1e-5, inputs = signals_and_window, run = power },
  {
    name = "mean power", target = PIPELINE, tolerance = 1e-4, inputs = signals_and_window,
    run = function(x, window)
      return power(x, window):mean { axis = 1 }
    end,
  },
  {
    name = "filter", target = PIPELINE, tolerance = 1e-5,
    inputs = function(data, gpu)
      return data.normal { gpu and 65536 or 4096, 1024 }, ca.rfft(data.normal(1024)):eval()
    end,
    run = function(x, response)
      return ca.irfft(ca.rfft(x) * response)
    end,
  },
  rows_of(1024, { gpu = 0.95, cpu = 1 }),
  rows_of(4096, { gpu = 0.95 }),
  rows_of(1000, { gpu = 0.95, cpu = 1 }),
  rows_of(1009, { gpu = 1.5, cpu = 1.5 }),
  rows_of(1024, nil, "complex128"),
  {
    name = "rows of 1024 by clFFT", tolerance = 1e-5, inputs = rows_of(1024).inputs,
    run = function(x)
      return x:fft { engine = "clfft" }
    end,
  },
  {
    name = "one long", target = { gpu = 1.2, cpu = 1 }, tolerance = 1e-5, run = ca.fft,
    inputs = function(data, gpu)
      return data.normal(points(gpu), "complex64")
    end,
  },
  {
    name = "square", target = { gpu = 1.2 }, tolerance = 1e-5, run = ca.fft2,
    inputs = function(data, gpu)
      return data.normal(gpu and { 4096, 4096 } or { 2048, 2048 }, "complex64")
    end,
  },
}

-- Lengths that nothing was tuned to: new ones in each run, spread evenly over the powers of two.
for sample = 1, 6 do
  local job = rows_of(math.floor(2 ^ (2 + 3 * (sample - math.random()))), { gpu = 0.5, cpu = 0.5 })
  job.name, job.label = "random length " .. sample, job.name .. ", at random"
  jobs[#jobs + 1] = job
end

return jobs
