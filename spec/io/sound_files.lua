-- Writes sound files from their formats' definitions, with no help from libsndfile.
local pack_all = require("spec.io.containers").pack

local files = {}

-- `sample` is a format of string.pack. `claimed` replaces the true length of the data.
function files.wav(values, options)
  options = options or {}
  local sample, channels, rate = options.sample or "<i2", options.channels or 1, options.rate or 8000
  local size, data = string.packsize(sample), pack_all(sample, values)
  local length = options.claimed or #data
  local encoding = sample:find "[fd]" and 3 or 1
  return string.pack("<c4I4c4", "RIFF", math.min(36 + length, 0xFFFFFFFF), "WAVE")
    .. string.pack("<c4I4I2I2I4", "fmt ", 16, encoding, channels, rate)
    .. string.pack("<I4I2I2", rate * size * channels, size * channels, 8 * size)
    .. string.pack("<c4I4", "data", length)
    .. data
end

-- The rest are mono, 16 bits and 8000 Hz.
function files.au(values)
  return string.pack(">c4I4I4I4I4I4", ".snd", 24, 2 * #values, 3, 8000, 1) .. pack_all(">i2", values)
end

function files.aiff(values)
  local chunks = string.pack(">c4I4I2I4I2I2I8", "COMM", 18, 1, #values, 16, 16383 + 12, 8000 << 51)
    .. string.pack(">c4I4I8", "SSND", 8 + 2 * #values, 0)
    .. pack_all(">i2", values)
  return string.pack(">c4s4", "FORM", "AIFF" .. chunks)
end

function files.caf(values)
  return string.pack(">c4I2I2", "caff", 1, 0)
    .. string.pack(">c4s8", "desc", string.pack(">dc4I4I4I4I4I4", 8000, "lpcm", 0, 2, 1, 1, 16))
    .. string.pack(">c4s8", "data", "\0\0\0\0" .. pack_all(">i2", values))
end

local function with_crc(bytes, bits, polynomial)
  local crc = 0
  for i = 1, #bytes do
    crc = crc ~ bytes:byte(i) << bits - 8
    for _ = 1, 8 do
      crc = crc << 1 ~ (crc >> bits - 1) * polynomial
    end
  end
  return bytes .. string.pack(">I" .. bits // 8, crc)
end

files.FLAC_BLOCK = 256

-- Every block is stored verbatim. `claimed` replaces the true number of frames.
function files.flac(values, claimed)
  local block = files.FLAC_BLOCK
  local stream = 8000 << 44 | 15 << 36 | (claimed or #values)
  local parts = { string.pack(">c4BI3I2I2I3I3I8c16", "fLaC", 0x80, 34, block, block, 0, 0, stream, "") }
  for first = 1, #values, block do
    local samples = table.move(values, first, math.min(first + block - 1, #values), 1, {})
    local header = "\xFF\xF8\x60\x08" .. utf8.char(#parts - 1) .. string.char(#samples - 1)
    local frame = with_crc(header, 8, 0x107) .. "\x02" .. pack_all(">i2", samples)
    parts[#parts + 1] = with_crc(frame, 16, 0x18005)
  end
  return table.concat(parts)
end

local function ogg_page(number, flags, position, packet)
  local head = string.pack("<c4BBI8I4I4", "OggS", 0, flags, position, 1, number)
  local body = string.pack("Bs1", 1, packet)
  local crc = string.unpack(">I4", with_crc(head .. "\0\0\0\0" .. body, 32, 0x104C11DB7):sub(-4))
  return head .. string.pack("<I4", crc) .. body
end

-- A list of Ogg pages: two of headers, and `count` of 960 zeros each, mono at 48000 Hz.
function files.silent_opus(count)
  local pages = {
    ogg_page(0, 2, 0, string.pack("<c8BBI2I4I2B", "OpusHead", 1, 1, 0, 48000, 0, 0)),
    ogg_page(1, 0, 0, string.pack("<c8s4I4", "OpusTags", "spec", 0)),
  }
  for i = 1, count do
    pages[i + 2] = ogg_page(i + 1, i == count and 4 or 0, 960 * i, "\xF8\xFF\xFE")
  end
  return pages
end

-- One frame of 1152 zeros, mono at 48000 Hz.
function files.silent_mp3()
  return string.pack("c384", "\xFF\xFB\x94\xC0")
end

-- The frame that an encoder puts first, which counts the others.
function files.mp3_info(count)
  return string.pack("c384", string.pack(">c21c4I4I4", "\xFF\xFB\x94\xC0", "Info", 1, count))
end

-- One frame of MPEG layer I, with 384 samples of 1/3, mono at 48000 Hz. Only the lowest band has
-- bits: a scale of 1/2, and twelve codes for 2/3.
function files.constant_mpeg()
  return string.pack("c64", string.pack("c4c16c4", "\xFF\xFF\x24\xC0", "\x10", "\x1A\xAA\xAA\xA8"))
end

return files
