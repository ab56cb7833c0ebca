local ca = require "clarray"
local support = require "spec.support"
local reference = require "spec.fft.reference"

-- Source that transforms a tone of n points, and raises unless all of it is in its own bin.
local function tone_check(n, engine)
  return ([[
    local ca, n, numbers = require "clarray", %d, {}
    for j = 0, n - 1 do
      numbers[j + 1] = string.pack("ff", math.cos(6 * math.pi * j / n), -math.sin(6 * math.pi * j / n))
    end
    local tone = ca.frombytes(table.concat(numbers), { dtype = "complex64" })
    for k, z in ipairs(ca.ifft(tone, { engine = "%s", norm = "forward" }):totable()) do
      assert(math.abs(z.re / n - (k == 4 and 1 or 0)) + math.abs(z.im / n) < 1e-5, "a bin is wrong")
    end
  ]]):format(n, engine)
end

-- PoCL's compiler counts the warnings in clFFT's kernels aloud.
local function without_warning_counts(output)
  return (output:gsub("%d+ warnings? generated%.\n", ""))
end

describe("the clFFT engine", function()
  it("matches FFTW and the templates", function()
    for _, name in ipairs(reference.names) do
      local input = reference.noise({ 20, 3 }, reference.input_dtype(name, "complex64"))
      local options = { n = 30, axis = 1, norm = "ortho", engine = "clfft" }
      reference.check(name, input, options)
      reference.close(ca[name](input, { n = 30, axis = 1, norm = "ortho" }), ca[name](input, options))
    end
    reference.check_length("ifft", support.complex_dtypes[#support.complex_dtypes], 2, 13 * 11, 1, "clfft")
  end)

  it("takes several axes of a view, and leaves its input as it was", function()
    local z = reference.noise({ 7, 12 }, "complex64")
    local before = z:tobytes()
    reference.check_axes("irfft", z[{ { 2, -1 } }]:transpose(), { axes = { 1, 2 }, engine = "clfft" })
    assert.equal(before, z:tobytes())
  end)

  it("names its limits", function()
    support.fails("fft: clFFT takes no length with a prime factor above 13, such as 17", function()
      ca.fft(ca.zeros(17), { engine = "clfft" })
    end)
    support.fails("real transforms of up to 2^24 points", function()
      ca.rfft(ca.zeros(1 << 25, { dtype = "float32" }), { engine = "clfft" })
    end)
    support.fails("fewer than 2^31 elements", function()
      ca.fft(ca.zeros(1024):broadcast_to { 1 << 21, 1024 }, { engine = "clfft" })
    end)
  end)

  it("never gives wrong values under a German C++ locale", function()
    local source = 'ca.zeros(1):eval() require "spec.fft.cxx_locale" "de_DE.UTF-8"\n' .. tone_check(8192, "clfft")
    local output, ok = support.run_script(source)
    assert(ok or output:find ": clFFT ", output)
  end)
end)

for _, engine in ipairs { "templates", "clfft" } do
  describe("the engine " .. engine, function()
    it("is right in a German locale, and silent however the process ends", function()
      for _, ending in ipairs { "", "os.exit(true)" } do
        local source = 'assert(os.setlocale "de_DE.UTF-8")\n' .. tone_check(8192, engine) .. ending
        local output, ok = support.run_script(source)
        assert.same({ "", true }, { engine == "clfft" and without_warning_counts(output) or output, ok })
      end
    end)

    it("is right in 12 threads at once", function()
      local process = assert(io.popen(("build/spec/fft/threads 12 '%s' 2>&1"):format(tone_check(16384, engine))))
      assert.equal("12 right\n", without_warning_counts(process:read "a"))
      assert.is_true(process:close())
    end)
  end)
end
