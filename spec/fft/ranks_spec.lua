local ca = require "clarray"
local support = require "spec.support"
local reference = require "spec.fft.reference"

describe("a transform over several axes", function()
  it("gives 289 and then zeros for 17 x 17 ones", function()
    local expected = support.list(289, function(i)
      return i == 1 and 289 or 0
    end)
    support.same(expected, ca.fft2(ca.ones({ 17, 17 }, { dtype = "float32" })):flatten(), 1e-4)
  end)

  it("leaves its input as it was", function()
    local z = reference.noise({ 12, 9 }, "complex64")
    local before = z:tobytes()
    reference.check_steps(z, { { "ifft", 1 }, { "irfft", 2 } }, nil, ca.irfft2(z))
    assert.equal(before, z:tobytes())
  end)

  it("is right for a column-major input, and for a last axis of length 1", function()
    for _, name in ipairs { "fft", "rfft" } do
      local dtype = reference.input_dtype(name, "complex64")
      reference.check_axes(name, reference.noise({ 4, 6, 10 }, dtype):transpose(), { axes = { 1, 2 } })
      reference.check_axes(name, reference.noise({ 4, 6, 1 }, dtype), { axes = { 1, 2, 3 } })
    end
  end)

  it("matches FFTW for random ranks, axes, shapes and views", function()
    math.randomseed(5)
    for _ = 1, 8 do
      reference.check_random_layout("complex64")
    end
  end)

  it("takes the last axes for a shape alone", function()
    local z = reference.noise({ 3, 12, 9 }, "complex64")
    reference.check_steps(z, { { "fft", 2, 10 }, { "fft", 3, 16 } }, nil, ca.fftn(z, { shape = { 10, 16 } }))
  end)
end)

describe("frequencies", function()
  it("are NumPy's", function()
    support.same({ 0, 0.4, 0.8, -0.8, -0.4 }, ca.fftfreq(5, 0.5), 1e-7)
    support.same({ 0, 0.25, -0.5, -0.25 }, ca.fftfreq(4))
    support.same({ 0, 0.4, 0.8 }, ca.rfftfreq(5, 0.5), 1e-7)
  end)

  it("shift to the middle and back", function()
    support.same({ 4, 5, 1, 2, 3 }, ca.fftshift { 1, 2, 3, 4, 5 })
    support.same({ 3, 4, 5, 1, 2 }, ca.ifftshift { 1, 2, 3, 4, 5 })
    support.same({ { 6, 4, 5 }, { 3, 1, 2 } }, ca.fftshift { { 1, 2, 3 }, { 4, 5, 6 } })
    support.same({ { 3, 1, 2 }, { 6, 4, 5 } }, ca.fftshift({ { 1, 2, 3 }, { 4, 5, 6 } }, { axes = 2 }))
  end)
end)
