-- The files that the manual's examples name.
local ca = require "clarray"
local folder = require "spec.support.folder"
local sound_files = require "spec.io.sound_files"

local samples = { RATE = 8000 }

-- Half a second of a tone between two pauses, from -1 to 1.
function samples.tone(i)
  return i > 3000 and i <= 7000 and 0.5 * math.sin(2 * math.pi * 440 * i / samples.RATE) or 0
end

-- Green and blue are even. Red is 0 but for one pixel in the middle.
local function photo()
  local row = ("\0\100\200"):rep(21)
  local bytes = row:rep(8) .. row:sub(1, 30) .. "\255" .. row:sub(32) .. row:rep(8)
  return ca.frombytes(bytes, { dtype = "uint8", shape = { 17, 21, 3 } })
end

-- Enters a new folder that holds them, until the result is closed.
function samples.enter()
  local entered, recording = folder.enter(), {}
  math.randomseed(1)
  for i = 1, 10000 do
    recording[i] = math.floor(32768 * (samples.tone(i) + 0.2 * (math.random() - 0.5)))
  end
  folder.write("recording.wav", sound_files.wav(recording, { rate = samples.RATE }))
  folder.write("weather.csv", "day,temp\n1,18\n2,21\n3,\n4,55\n5,19\n6,20\n")
  assert(ca.save("photo.png", photo()))
  return entered
end

return samples
