-- Usage: lua5.4 examples/denoise.lua NOISY.wav CLEAN.wav
-- Takes steady noise, such as hiss or hum, out of a recording that has some pauses.
local ca = require "clarray"

local FRAMES = { size = 1024, hop = 256 }
local QUIET_SHARE = 0.15 -- of the frames, which are taken to hold only noise
local STRENGTH = 2.5 -- how many times the noise's power is taken away

local function denoise(signal)
  -- With a frame of padding at each end, every sample is in as many frames.
  local spectra = signal:pad(FRAMES.size, { mode = "reflect" }):stft(FRAMES)
  local power = spectra:abs() ^ 2
  local loudness = power:sum { axis = 2 }
  local noise = power[loudness:le(loudness:quantile(QUIET_SHARE))]:mean { axis = 1 }
  local gain = ca.maximum(1 - STRENGTH * noise / (power + 1e-20), 0)
  return (spectra * gain):istft(FRAMES)[{ { FRAMES.size + 1, FRAMES.size + #signal } }]
end

assert(arg[2], "usage: denoise.lua NOISY.wav CLEAN.wav")
local samples, rate = assert(ca.load(arg[1]))
local channels = samples.ndim == 1 and samples:expand_dims(2) or samples
for _, channel in ipairs(channels:transpose()) do
  channel[{}] = denoise(channel):clip(-1, 1)
end
assert(ca.save(arg[2], samples, { rate = rate, bits = 16 }))
print(("%s: %.2f s at %d Hz"):format(arg[2], #samples / rate, rate))
