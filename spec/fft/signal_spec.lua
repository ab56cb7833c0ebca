-- Expected values come from the defining sums, worked out in Lua.
local ca = require "clarray"
local support = require "spec.support"
local reference = require "spec.fft.reference"

local TOLERANCE = 2e-5

local function sum(count, term)
  local total = 0
  for i = 1, count do
    total = total + term(i)
  end
  return total
end

local function hann(j, size)
  return math.sin(math.pi * (j - 1) / size) ^ 2
end

-- Bin k of the frame after `start`, less `offset`, under a Hann window.
local function bin(samples, start, size, k, offset)
  local function part(wave)
    return sum(size, function(j)
      return (samples[start + j] - offset) * hann(j, size) * wave(-2 * math.pi * (j - 1) * (k - 1) / size)
    end)
  end
  return { re = part(math.cos), im = part(math.sin) }
end

describe("window", function()
  it("is periodic unless asked to be symmetric", function()
    support.same({ 0, 0.5, 1, 0.5 }, ca.window("hann", 4), 1e-7)
    support.same({ 0.08, 0.54, 1, 0.54, 0.08 }, ca.window("hamming", 5, { symmetric = true }), 1e-7)
    support.same({ 0, 0.34, 1, 0.34 }, ca.window("blackman", 4), 1e-7)
    support.same({ 0, 0.5, 1, 0.5 }, ca.window("bartlett", 4))
    support.same({ 1, 1 }, ca.window("boxcar", 2))
    support.same({ 1 }, ca.window("hann", 1))
    support.same({}, ca.window("hann", 0))
  end)
end)

describe("short-time spectra", function()
  local x = reference.noise({ 2, 101 }, "float32")
  local samples = x[2]:totable()

  it("have whole frames only", function()
    local expected = support.list(18, function(frame)
      return support.list(9, function(k)
        return bin(samples, 5 * (frame - 1), 16, k, 0)
      end)
    end)
    support.same(expected, ca.stft(x, { size = 16, hop = 5 })[2], TOLERANCE)
    assert.same({ 2, 0, 65 }, ca.stft(x, { size = 128 }).shape)
  end)

  it("turn back into the signal wherever a window reaches", function()
    local back = ca.istft(ca.stft(x, { size = 16, hop = 5 }), { hop = 5 })
    assert.same({ 2, 101 }, back.shape)
    support.same({ 0, table.unpack(samples, 2) }, back[2], TOLERANCE)
  end)

  it("average to a density by Welch's method", function()
    local expected = support.list(9, function(k)
      local total = sum(11, function(frame)
        local start = 8 * (frame - 1)
        local mean = sum(16, function(j)
          return samples[start + j] / 16
        end)
        local z = bin(samples, start, 16, k, mean)
        return z.re ^ 2 + z.im ^ 2
      end)
      return total / 11 * (k % 8 == 1 and 1 or 2) / (4 * 16 * 3 / 8)
    end)
    local power, frequencies = ca.welch(x, { size = 16, rate = 4 })
    support.same(expected, power[2], TOLERANCE)
    assert.equal(2, frequencies[9])
  end)

  it("refuse bad arguments", function()
    for text, call in pairs {
      ["window: name must be"] = { "window", "gauss", 4 },
      ["stft: size and hop must be at least 1"] = { "stft", x, { hop = 0 } },
      ["stft: the window has 2 points, but size is 4"] = { "stft", x, { size = 4, window = { 1, 1 } } },
      ["istft: frames of size 8 have 5 bins"] = { "istft", x, { size = 8 } },
      ["welch: the signal has 101 samples, too few"] = { "welch", x, { size = 128 } },
      ["convolve: expected vectors"] = { "convolve", x, x },
      ["dct: type must be 1, 2, 3 or 4"] = { "dct", x, { type = 5 } },
    } do
      support.fails(text, function()
        ca[call[1]](call[2], call[3])
      end)
    end
  end)
end)

describe("cosine transforms", function()
  local x = reference.noise({ 10 }, "float32")
  local samples = x:totable()
  -- The weight of sample j in result k, both from 0.
  local weights = {
    function(j, k)
      return (j % 9 == 0 and 1 or 2) * math.cos(math.pi * j * k / 9)
    end,
    function(j, k)
      return 2 * math.cos(math.pi * (j + 0.5) * k / 10)
    end,
    function(j, k)
      return (j == 0 and 1 or 2) * math.cos(math.pi * j * (k + 0.5) / 10)
    end,
    function(j, k)
      return 2 * math.cos(math.pi * (j + 0.5) * (k + 0.5) / 10)
    end,
  }

  for kind, weight in ipairs(weights) do
    it("of type " .. kind .. " match their sums, invert, and keep length when orthonormal", function()
      local expected = support.list(10, function(k)
        return sum(10, function(j)
          return samples[j] * weight(j - 1, k - 1)
        end)
      end)
      local result = ca.dct(x, { type = kind }):eval()
      support.same(expected, result, TOLERANCE)
      support.same(samples, ca.idct(result, { type = kind }), TOLERANCE)
      support.same(x:norm(), ca.dct(x, { type = kind, norm = "ortho" }):eval():norm(), TOLERANCE)
    end)
  end
end)

describe("convolution", function()
  it("has NumPy's modes, and is exact for integers", function()
    support.same({ 4, 13, 22, 15 }, ca.convolve({ 1, 2, 3 }, { 4, 5 }))
    support.same({ 4, 13, 22 }, ca.convolve({ 4, 5 }, { 1, 2, 3 }, { mode = "same" }))
    support.same({ 13, 22 }, ca.convolve({ 1, 2, 3 }, { 4, 5 }, { mode = "valid" }))
    support.same({ (1 << 60) + 1 }, ca.convolve({ (1 << 60) + 1 }, { 1 }))
    support.same({}, ca.convolve({}, { 1, 2 }))
  end)

  it("correlates with the conjugate of the second vector", function()
    support.same({ 14, 23 }, ca.correlate({ 1, 2, 3 }, { 4, 5 }))
    support.same({ 23, 14, 5 }, ca.correlate({ 4, 5 }, { 1, 2, 3 }, { mode = "same" }))
    support.same({ { re = 0, im = -2 } }, ca.correlate({ 2 }, { { re = 0, im = 1 } }))
  end)

  it("is exact for a long signal and a few taps", function()
    local signal = support.list(30000, function() return math.random(-99, 99) end)
    local taps = { 3, -1, 4, 1, -5, 9, 2, 6, -5, 3, 5, 8 }
    local full = support.list(30011, function(k)
      return sum(12, function(j)
        return (signal[k - j + 1] or 0) * taps[j]
      end)
    end)
    support.same(full, ca.convolve(signal, taps))
    support.same(table.move(full, 12, 30000, 1, {}), ca.convolve(taps, signal, { mode = "valid" }))
  end)

  it("gives the same by every method", function()
    local a, b = reference.noise({ 3000 }, "float32"), reference.noise({ 50 }, "float32")
    local signal, taps = a:totable(), b:totable()
    local full = support.list(3049, function(k)
      return sum(50, function(j)
        return (signal[k - j + 1] or 0) * taps[j]
      end)
    end)
    for _, method in ipairs { "auto", "direct", "fft", "overlap_save" } do
      support.same(full, ca.convolve(a, b, { method = method }), TOLERANCE)
      support.same(table.move(full, 25, 3024, 1, {}), ca.convolve(b, a, { method = method, mode = "same" }), TOLERANCE)
    end
  end)
end)
