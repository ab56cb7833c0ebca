local ca = require "clarray"
local support = require "spec.support"
local reference = require "spec.fft.reference"

-- The result, once its tables exist, and what it took.
local function measured(job)
  job():eval()
  local result
  local growth = support.counted(function()
    result = job():eval()
  end)
  return result, growth
end

local function step_by_step(job)
  local result
  support.tuned({ fuse = false }, function()
    result = job():eval()
  end)
  return result
end

local function check_launches(count, job)
  local result, growth = measured(job)
  assert.equal(count, growth.launches)
  assert.is_true(step_by_step(job):tobytes() == result:tobytes())
end

describe("a fused transform", function()
  local x, window = reference.noise({ 3000, 1024 }, "float32"), reference.noise({ 1024 }, "float32")
  local response = reference.noise({ 513 }, "complex64")

  local function power(signals)
    return ca.abs(ca.rfft(signals * window)) ^ 2
  end

  it("makes a power spectrogram in one launch, with the same values", function()
    check_launches(1, function()
      return power(x)
    end)
  end)

  it("filters on chip, with the same values", function()
    check_launches(1, function()
      return ca.irfft(ca.rfft(x) * response)
    end)
    local rows = reference.noise({ 5, 272 }, "complex64")
    check_launches(1, function()
      return ca.fft(ca.ifft(rows) * rows)
    end)
    local z, gains = reference.noise({ 3, 60, 20 }, "complex64"), reference.noise({ 60, 20 }, "complex64")
    check_launches(1, function()
      return ca.fft(ca.ifft(z, { axis = 2 }) * gains, { axis = 2 })
    end)
  end)

  it("filters long transforms with one pass less, and the same values", function()
    local z, gains = reference.noise({ 2, 4800, 9 }, "complex64"), reference.noise({ 4800, 1 }, "complex64")
    local rows, row_gains = z[{ {}, {}, 1 }], gains:reshape(-1)
    for _, cpu_shaped in ipairs { true, false } do
      support.tuned(reference.small_chip(cpu_shaped), function()
        check_launches(3, function()
          return ca.ifft(ca.fft(rows) * row_gains)
        end)
        check_launches(3, function()
          return ca.fft(ca.ifft(z, { axis = 2 }) * gains, { axis = 2 })
        end)
      end)
    end
  end)

  it("does not filter on chip where the two transforms differ", function()
    local rows = x[{ { 1, 20 } }]
    local spectra = ca.rfft(rows):eval()
    reference.check_steps(spectra, { { "irfft", 2, 1000 } }, nil, ca.irfft(ca.rfft(rows), { n = 1000 }))
    reference.check_steps(spectra, { { "ifft", 1 } }, nil, ca.ifft(ca.rfft(rows), { axis = 1 }))
  end)

  it("still gives a spectrum that a filter went through", function()
    local rows = x[{ { 1, 20 } }]
    local spectra = ca.rfft(rows)
    ca.irfft(spectra * response):eval()
    reference.check_steps(rows, { { "rfft", 2 } }, nil, spectra)
  end)

  it("reads its input as it was at the call", function()
    local rows = x[{ { 1, 20 } }]:copy():eval()
    local back = ca.irfft(ca.rfft(rows))
    rows[3] = 0
    reference.close(x[{ { 1, 20 } }], back)
  end)

  it("averages power over rows without storing it", function()
    for _, shape in ipairs { { 3000, 1024 }, { 3, 1000, 1024 } } do
      local mean, growth = measured(function()
        return power(x:reshape(shape)):mean { axis = -2 }
      end)
      assert.is_true(growth.bytes_peak < 3000 * 513 * 4 / 3)
      reference.close(power(x:reshape(shape)):eval():mean { axis = -2 }, mean)
    end
  end)

  it("reads overlapping frames in place", function()
    local frames, growth = measured(function()
      return ca.stft(x:reshape(-1)[{ { 1, 100000 } }], { hop = 256, window = window })
    end)
    assert.equal(1, growth.launches)
    assert.is_true(growth.bytes_peak < frames.size * 8 * 1.2)
  end)

  -- With less than the manual assumes, fewer points fit, and a third pass needs a third array.
  local has_small_chip = ca.tune().local_bytes < (ca.tune().cpu_shaped and 1 << 20 or 48 << 10)

  it("takes one launch for a prime length that fits on chip", function()
    local z = reference.noise({ 20, has_small_chip and 251 or 1009 }, "complex64")
    local _, growth = measured(function()
      return ca.fft(z)
    end)
    assert.equal(1, growth.launches)
  end)

  it("needs one more copy of a long array, and two of twice its length for a large prime", function()
    for n, copies in pairs { [1 << 21] = 1, [500009] = has_small_chip and 6.4 or 4.3 } do
      local z = reference.noise({ n }, "complex64")
      local _, growth = measured(function()
        return ca.fft(z)
      end)
      assert.is_true(growth.bytes_peak < (1.05 + copies) * n * 8)
    end
  end)
end)

describe("the cache of tables", function()
  it("stays within its share of the memory, and out of the statistics", function()
    collectgarbage()
    local z = reference.noise({ 6000 }, "complex64")
    support.tuned({ memory = ca.stats().bytes_in_use + (48 << 20) }, function()
      local growth = support.counted(function()
        -- Together these tables would take 70 MiB.
        for n = 200003, 200003 + 2 * 13, 2 do
          ca.fft(z, { n = n }):eval():free()
        end
      end)
      assert.equal(0, growth.bytes_in_use)
    end)
  end)
end)
