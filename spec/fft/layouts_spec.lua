local ca = require "clarray"
local support = require "spec.support"
local reference = require "spec.fft.reference"

describe("a transform", function()
  it("of 100 random numbers works", function()
    reference.check("fft", ca.randn(100))
  end)

  it("runs along any axis, with few columns or many", function()
    for _, name in ipairs(reference.names) do
      reference.check_length(name, "complex64", 2, 60, 19)
      reference.check_length(name, "complex64", 2, 60, 2)
    end
    reference.check_length("fft", "complex64", 2, 12000, 9)
    reference.check_length("fft", "complex64", 2, 262, 17)
  end)

  it("pads and cuts its input", function()
    for _, name in ipairs(reference.names) do
      for _, given in ipairs { 7, 100 } do
        local input = reference.noise({ 18, given, 17 }, reference.input_dtype(name, "complex64"))
        reference.check(name, input, { n = 40, axis = 2 })
        reference.check(name, input:reshape { -1, given }, { n = 40 })
      end
    end
    reference.check("fft", reference.noise({ 2, 5001 }, "complex64"), { n = 20000 })
    reference.check("fft", reference.noise({ 2, 25001 }, "complex64"), { n = 20000 })
  end)

  it("keeps only the first results if asked to", function()
    for _, name in ipairs(reference.names) do
      local input = reference.noise({ 18, 40 }, reference.input_dtype(name, "complex64"))
      reference.close(ca[name](input, { n = 40 }):eval()[{ {}, { 1, 7 } }], ca[name](input, { n = 40, keep = 7 }))
    end
  end)

  it("scales by each norm", function()
    for _, name in ipairs(reference.names) do
      for _, norm in ipairs { "backward", "ortho", "forward" } do
        local input = reference.noise({ 18, 40 }, reference.input_dtype(name, "complex64"))
        reference.check(name, input, { n = 40, norm = norm })
      end
    end
  end)

  it("reads any view", function()
    local z = reference.noise({ 30, 40 }, "complex64")
    for _, view in ipairs { z:transpose(), z:flip(), z[{ { 2, -1, 3 }, { 3, -2, 2 } }], z[4]:broadcast_to { 9, 40 } } do
      reference.check("fft", view, { axis = 1 })
      reference.check("fft", view, { axis = 2 })
    end
    reference.check("rfft", reference.noise({ 5, 41 }, "float32")[{ {}, { 2, -1 } }])
  end)

  it("takes tables, integers and booleans as the default float", function()
    local default = ca.device().fp64 and "complex128" or "complex64"
    for _, input in ipairs { { 1, 0, 1, 1 }, ca.array { true, false, true, true } } do
      local spectrum = ca.rfft(input)
      assert.equal(default, spectrum.dtype)
      support.same({ 3, { re = 0, im = 1 }, 1 }, spectrum)
    end
    assert.equal("float32", ca.irfft(ca.zeros(3, { dtype = "float32" })).dtype)
  end)

  it("works on empty arrays", function()
    assert.same({ 0, 3 }, ca.rfft(ca.zeros { 0, 4 }):eval().shape)
    support.same({ 0, 0, 0 }, ca.fft({}, { n = 3 }))
  end)

  it("keeps a NaN to its own row", function()
    local x = reference.noise({ 18, 40 }, "float32")
    x[2][5] = 0 / 0
    local spoiled = ca.isnan(ca.rfft(x):eval()):any { axis = 2 }
    support.same({ 2 }, ca.where(spoiled))
  end)

  it("is the same with 64-bit indices", function()
    support.tuned({ wide_index = true }, function()
      reference.check_length("ifft", "complex64", 2, 20000, 1)
    end)
  end)

  it("refuses bad arguments at the call", function()
    local x = ca.zeros { 4, 5 }
    for text, call in pairs {
      ["fft: axis 3 is out of range for shape {4, 5}"] = { "fft", x, { axis = 3 } },
      ["ifft: a transform takes from 1 to 2^40 points, not 0"] = { "ifft", {} },
      ["irfft: a transform takes from 1 to 2^40 points, not 0"] = { "irfft", { 1 } },
      ["backward, ortho, forward"] = { "fft", x, { norm = "unit" } },
      ["templates, clfft"] = { "fft2", x, { engine = "fftw" } },
      ["keep must be from 1 to 3, not 4"] = { "rfft", x, { keep = 4 } },
      ["rfftn: the array is complex"] = { "rfftn", ca.complex(x, x) },
      ["fftn: shape has 1 lengths for 2 axes"] = { "fftn", x, { shape = { 4 }, axes = { 1, 2 } } },
      ["fft2: axis -2 is out of range"] = { "fft2", x[1] },
      ["fftfreq: needs at least 1 sample"] = { "fftfreq", 0 },
      ["too large"] = { "fft", x[1], { n = (1 << 39) - 7 } },
    } do
      support.fails(text, function()
        ca[call[1]](call[2], call[3])
      end)
    end
  end)
end)
