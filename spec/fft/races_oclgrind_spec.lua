local ca = require "clarray"
local support = require "spec.support"
local reference = require "spec.fft.reference"

describe("transforms under Oclgrind", function()
  setup(function()
    ca.tune { cpu_shaped = false, group = 32 }
  end)

  it("trade points without a race", function()
    for _, name in ipairs(reference.names) do
      reference.check_length(name, "complex64", 5, 120, 1)
    end
    reference.check_length("rfft", "complex64", 1, 72, 5)
    reference.check_length("rfft", "complex64", 40, 26, 1)
    reference.check_length("irfft", "complex64", 40, 26, 1)
    support.tuned({ group = 128, local_bytes = 16384 }, function()
      reference.check_length("fft", "complex64", 1, 2400, 1)
    end)
    reference.check_length("fft", "complex64", 3, 101, 1)
    reference.check_length("fft", "complex64", 3, 2 * 67, 1)
    reference.check_length("fft", "complex64", 1, 1200, 1)
  end)

  it("filter and sum without a race", function()
    local x = reference.noise({ 150, 96 }, "float32")
    reference.close(x, ca.irfft(ca.rfft(x) * 2) / 2)
    local short = x:reshape { -1, 10 }
    reference.close(short, ca.irfft(ca.rfft(short)))
    reference.close(ca.abs(ca.rfft(short)):eval():sum { axis = 1 }, ca.abs(ca.rfft(short)):sum { axis = 1 })
    for _, transform in ipairs { ca.rfft, ca.fft } do
      reference.close(ca.abs(transform(x)):eval():sum { axis = 1 }, ca.abs(transform(x)):sum { axis = 1 })
    end
  end)

  it("stay inside their memory when shaped for a CPU", function()
    support.tuned({ cpu_shaped = true, local_bytes = 16384 }, function()
      for _, name in ipairs(reference.names) do
        reference.check_length(name, "complex64", 17, name:find "r" and 90 or 45, 1)
      end
      reference.check_length("fft", "complex64", 1, 33 * 14, 1)
      reference.check_length("fft", "complex64", 133, 3, 1)
      local x = reference.noise({ 2, 32 * 18 }, "float32")
      reference.check("rfft", x)
      reference.close(x, ca.irfft(ca.rfft(x)))
      reference.close(x, ca.irfft(ca.rfft(x):eval()))
      reference.close(ca.abs(ca.rfft(x)):eval():sum { axis = 1 }, ca.abs(ca.rfft(x)):sum { axis = 1 })
    end)
  end)
end)
