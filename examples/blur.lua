-- Usage: lua5.4 examples/blur.lua SHARP.png BLURRED.png [SIGMA]
-- A Gaussian blur, as a product of spectra. SIGMA is in pixels.
local ca = require "clarray"

assert(arg[2], "usage: blur.lua SHARP.png BLURRED.png [SIGMA]")
local pixels = assert(ca.load(arg[1]))
local sigma = assert(tonumber(arg[3] or 3), "SIGMA must be a number")
local height, width = table.unpack(pixels.shape)

-- A transform wraps around, so a mirrored margin keeps each edge from the opposite one.
local margin = math.ceil(4 * sigma)
local planes = pixels:reshape { height, width, -1 }:transpose { 3, 1, 2 }
planes = planes:pad({ { 0, 0 }, { margin, margin }, { margin, margin } }, { mode = "symmetric" })

local down, across = ca.fftfreq(planes.shape[2]):expand_dims(2), ca.fftfreq(planes.shape[3])
local gaussian = ca.exp(-2 * (math.pi * sigma) ^ 2 * (down ^ 2 + across ^ 2))
local blurred = ca.ifft2(ca.fft2(planes) * gaussian):real()

blurred = blurred[{ {}, { margin + 1, margin + height }, { margin + 1, margin + width } }]
assert(ca.save(arg[2], blurred:transpose { 2, 3, 1 }:reshape(pixels.shape):round():astype(pixels.dtype)))
print(("%s: %d x %d pixels"):format(arg[2], width, height))
