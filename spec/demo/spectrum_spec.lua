local support = require "spec.support"

local function run_demo(path)
  return support.run_script(("arg = { %q } dofile 'examples/spectrum.lua'"):format(path))
end

local function write_wave(path, rate, channels, samples)
  local file = assert(io.open(path, "wb"))
  local data = ("i2"):rep(#samples):pack(table.unpack(samples))
  local format = string.pack("<I2I2I4I4I2I2", 1, channels, rate, rate * channels * 2, channels * 2, 16)
  file:write(string.pack("<c4s4", "RIFF", "WAVE" .. string.pack("<c4s4c4s4", "fmt ", format, "data", data)))
  file:close()
end

describe("the spectrum example", function()
  it("finds the tones of its own signal, at their levels", function()
    local output, ok = run_demo(nil)
    assert(ok, output)
    local found = {}
    for frequency, decibels in output:gmatch "([%d.]+) Hz +(%-[%d.]+) dB" do
      found[#found + 1] = { tonumber(frequency), 10 ^ (decibels / 20) }
    end
    support.same({ { 750, 0.5 }, { 1875, 0.25 }, { 6000, 0.125 } }, found, 0.012)
  end)

  it("reads a stereo file, a very short one and a missing one", function()
    local base = os.tmpname()
    local path = base .. ".wav"
    write_wave(path, 8000, 2, support.list(8000, function(i)
      return math.floor(9000 * math.sin(2 * math.pi * 1000 * (i // 2) / 8000))
    end))
    assert.matches("1%. +1000%.0 Hz", (run_demo(path)))
    write_wave(path, 8000, 1, { 0, 0 })
    assert.matches("0 of 1 frames", (run_demo(path)))
    os.remove(path)
    os.remove(base)
    local output, ok = run_demo(path)
    assert.is_false(ok)
    assert.matches("No such file", output)
  end)
end)
