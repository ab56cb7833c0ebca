-- Usage: lua5.4 spectrum.lua [FILE]
-- Adds noise to a recording, and finds its loudest frequencies all the same.
local ca = require "clarray"

local FRAME, HOP = 1024, 256
local NOISE = 0.1 -- its level, next to the recording's
local STRONG = 10 -- times the mean power
local SHOWN, APART = 5, 3 -- frequencies to list, and the fewest bins between two of them

local function chord()
  local rate = 48000
  local phase = ca.range(0, 2 * rate - 1) * (2 * math.pi / rate)
  local tones = 0.5 * ca.sin(phase * 750) + 0.25 * ca.sin(phase * 1875) + 0.125 * ca.sin(phase * 6000)
  return tones:astype "float32", rate
end

local function recording(path)
  local samples, rate = ca.load(path)
  if not samples then
    io.stderr:write(rate, "\n")
    os.exit(false)
  end
  return samples.ndim == 2 and samples:mean { axis = 2 } or samples, rate
end

local samples, rate = (arg[1] and recording or chord)(arg[1])
print(("%s: %.2f s at %d Hz, on %s"):format(arg[1] or "three tones", #samples / rate, rate, ca.device().name))
samples = samples:pad { 0, math.max(0, FRAME - #samples) }

local noise = ca.random.generator(1):normal(#samples, { std = NOISE * samples:std(), dtype = "float32" })
local power = ca.abs(ca.stft(samples + noise, { size = FRAME, hop = HOP, window = "hann" })) ^ 2
local frames, bins = table.unpack(power.shape)

local strong = ca.where(power:gt(STRONG * power:mean()))
local loudest_first = strong[power:reshape(-1)[strong]:argsort { descending = true }]
print(("%d of %d frames x %d bins are strong"):format(#strong, frames, bins))

-- A tone fills neighbouring bins in many frames: list the loudest, and drop the rest of it.
for rank = 1, SHOWN do
  if #loudest_first == 0 then
    break
  end
  local position = loudest_first[1] - 1
  local frame, bin = position // bins, position % bins
  local decibels = 10 * math.log(power[{ frame + 1, bin + 1 }] / (FRAME / 4) ^ 2, 10) -- 0 for a full sine
  print(("%d. %7.1f Hz %6.1f dB at %.3f s"):format(rank, bin * rate / FRAME, decibels, frame * HOP / rate))
  loudest_first = loudest_first[ca.abs((loudest_first - 1) % bins - bin):ge(APART)]
end
