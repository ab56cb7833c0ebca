local ca = require "clarray"
local files = require "spec.io.sound_files"
local support = require "spec.support"
local scratch = require "spec.io.scratch"
local load, refuses = scratch.load, scratch.refuses

local function ramp(count, scale)
  return support.list(count, function(i) return (i * 7919 % 65536 - 32768) * (scale or 1) end)
end

describe("load of sound", function()
  if scratch.lacks ".wav" then
    return pending "libsndfile is not installed"
  end

  for _, format in ipairs { "wav", "flac", "aiff", "au" } do
    local bytes = files[format](ramp(1000))

    it("gives float32 samples and the rate from ." .. format, function()
      local samples, rate = assert(load("." .. format, bytes))
      assert.same({ "float32", { 1000 }, 8000 }, { samples.dtype, samples.shape, rate })
      assert.equal("integer", math.type(rate))
      assert.same(ramp(1000, 1 / 32768), samples:totable())
    end)

    it("refuses a truncated ." .. format .. ", or gives its true beginning", function()
      local cut = bytes:sub(1, -101)
      local frames = format == "flac" and 3 * files.FLAC_BLOCK or 950
      refuses("truncated or damaged after " .. frames .. " frames", load("." .. format, cut))
      local samples = assert(load("." .. format, cut, { partial = true, dtype = "int16" }))
      assert.same(ramp(frames), samples:totable())
    end)

    it("refuses a ." .. format .. " wherever it is cut", function()
      local short = files[format](ramp(4))
      for length = 0, #short - 1 do
        refuses("%." .. format .. ": ", load("." .. format, short:sub(1, length)))
      end
    end)
  end

  it("gives a column for each channel", function()
    local bytes = files.wav({ 1, 2, 3, -4, -5, -6 }, { channels = 3, rate = 44100 })
    local samples, rate = load(".wav", bytes, { dtype = "int16" })
    assert.same({ { { 1, 2, 3 }, { -4, -5, -6 } }, 44100 }, { samples:totable(), rate })
  end)

  it("reads a file of many blocks", function()
    local values = ramp(300001)
    assert.same(values, load(".wav", files.wav(values), { dtype = "int16" }):totable())
  end)

  it("gives an empty array for a file with no frames", function()
    assert.same({ 0 }, load(".wav", files.wav {}).shape)
    assert.same({ 0, 2 }, load(".wav", files.wav({}, { channels = 2 })).shape)
  end)

  it("scales 24 bits to the range of the dtype", function()
    local bytes = files.wav({ -8388608, 1, 8388607 }, { sample = "<i3" })
    assert.same({ -1, 2 ^ -23, 1 - 2 ^ -23 }, load(".wav", bytes):totable())
    assert.same({ -1 << 31, 256, 8388607 * 256 }, load(".wav", bytes, { dtype = "int32" }):totable())
  end)

  it("keeps floats as they are, and does not round them to integers", function()
    local bytes = files.wav({ 0.1, -2.5 }, { sample = "<d" })
    local dtype = ca.device().fp64 and "float64" or "float32"
    local tenth = dtype == "float64" and 0.1 or support.to_float32(0.1)
    assert.same({ tenth, -2.5 }, load(".wav", bytes, { dtype = dtype }):totable())
    refuses("samples are floats", load(".wav", bytes, { dtype = "int16" }))
  end)

  it("takes the extension in any letter case", function()
    assert.same({ 0.5 }, load(".Take.1.WaV", files.wav { 16384 }):totable())
  end)

  it("does not believe a header that claims too much", function()
    refuses("after 10 frames", load(".wav", files.wav(ramp(10), { claimed = 1 << 30 })))
    refuses("after 10 frames", load(".flac", files.flac(ramp(10), (1 << 36) - 1)))
  end)

  it("reads a stream whose writer did not know its length", function()
    local int16 = { dtype = "int16" }
    assert.same(ramp(9), load(".wav", files.wav(ramp(9), { claimed = 0xFFFFFFFF }), int16):totable())
    assert.same(ramp(9), load(".flac", files.flac(ramp(9), 0), int16):totable())
  end)

  it("refuses a FLAC block whose checksum is wrong", function()
    local bytes = files.flac(ramp(1000))
    local damaged = bytes:sub(1, 799) .. string.char(bytes:byte(800) ~ 1) .. bytes:sub(801)
    refuses("damaged", load(".flac", damaged))
    local samples = load(".flac", damaged, { partial = true, dtype = "int16" })
    assert.same(ramp(samples and #samples or 0), samples and samples:totable() or {})
  end)

  it("finds a cut behind many other chunks, and in a file that claims 3 GiB", function()
    local bytes = files.wav(ramp(100))
    bytes = bytes:sub(1, 36) .. string.pack("<c4s4x", "JUNK", "odd"):rep(300) .. bytes:sub(37)
    assert.same(ramp(100, 1 / 32768), load(".wav", bytes):totable())
    refuses("after 99 frames", load(".wav", bytes:sub(1, -2)))
    refuses("after 10 frames", load(".wav", files.wav(ramp(10), { claimed = 3 << 30 })))
  end)

  it("finds a cut in the formats for long recordings", function()
    for _, extension in ipairs { ".w64", ".rf64" } do
      local bytes = scratch.save(extension, ca.array(ramp(100), { dtype = "int16" }), { rate = 8000 })
      refuses("after 99 frames", load(extension, bytes:sub(1, -3)))
    end
  end)

  it("reads CAF, and refuses it wherever it is cut", function()
    local bytes = files.caf(ramp(4))
    assert.same(ramp(4, 1 / 32768), assert(load(".caf", bytes)):totable())
    for length = 0, #bytes - 1 do
      refuses("%.caf: ", load(".caf", bytes:sub(1, length)))
    end
  end)

  it("reads Ogg, and refuses a chain or a cut, also between two pages", function()
    local pages = files.silent_opus(4)
    local bytes = table.concat(pages)
    assert.same({ 4 * 960 }, assert(load(".opus", bytes)).shape)
    refuses("truncated", load(".opus", bytes:sub(1, -2)))
    refuses("truncated", load(".opus", table.concat(pages, "", 1, #pages - 1)))
    refuses("a chain of several Ogg streams", load(".opus", bytes .. bytes))
  end)

  it("passes over an ID3 tag", function()
    local tag = "ID3\3\0\0\0\0\1\2" .. ("\0"):rep(130)
    assert.same(ramp(9, 1 / 32768), assert(load(".flac", tag .. files.flac(ramp(9)))):totable())
  end)

  it("reads MPEG audio in each dtype, behind a tag and its padding", function()
    local bytes = "ID3\3\0\0\0\0\0\1\0\0\0" .. files.constant_mpeg():rep(4)
    local scales = { float32 = 1, int16 = 2 ^ 15, int32 = 2 ^ 31, float64 = ca.device().fp64 and 1 or nil }
    for dtype, scale in pairs(scales) do
      local samples, rate = assert(load(".mp3", bytes, { dtype = dtype }))
      assert.same({ dtype, { 4 * 384 }, 48000 }, { samples.dtype, samples.shape, rate })
      assert.near(1 / 3, samples[1000] / scale, 1e-4) -- the filters take 512 samples to settle
    end
  end)

  it("finds a cut or a gap in MP3, and prints nothing", function()
    local frame = files.silent_mp3()
    local whole = files.mp3_info(20) .. frame:rep(20)
    assert.equal(#load(".mp3", whole), #load(".mp3", whole .. ("some tag"):rep(99)))
    refuses("truncated or damaged after", load(".mp3", whole:sub(1, -1 - #frame)))
    refuses("after 2304 frames", load(".mp3", frame:rep(3):sub(1, -2)))
    refuses("no frame can be read", load(".mp3", frame:sub(1, 3)))
    refuses("its rate or its channels change", load(".mp3", frame:rep(3) .. string.pack("c384", "\xFF\xFB\x94"):rep(3)))
    local folder <close> = scratch.folder()
    local path = folder.path .. "/gap.mp3"
    assert(io.open(path, "wb")):write(frame:rep(2), "noise", frame:rep(2)):close()
    refuses("after 2304 frames", ca.load(path))
    assert.equal("2304\n", (support.run_script(("print(#ca.load(%q, { partial = true }))"):format(path))))
  end)

  it("refuses formats that would hide a cut", function()
    local wav = files.wav(ramp(9))
    refuses("MP3 inside another format", load(".wav", wav:sub(1, 20) .. "\x55" .. wav:sub(22)))
    refuses("sound loads from WAV", load(".wav", "NIST_1A\n   1024\n" .. (" "):rep(2000)))
  end)

  it("reports a missing file as io.open does", function()
    local _, expected = io.open "no/such/file.wav"
    local samples, message = ca.load "no/such/file.wav"
    assert.is_nil(samples)
    assert.equal(expected, message)
  end)

  it("refuses what is not sound", function()
    refuses("%.wav: not a sound file", load(".wav", ("text "):rep(100)))
    refuses("%.au: not a sound file", load(".au", ""))
  end)

  it("names the supported extensions", function()
    refuses("%.xyz: .*%.wav %.flac", load(".xyz", files.wav { 1 }))
    refuses("%.wav %.flac", ca.load "folder.wav/file")
  end)

  it("raises an error for misuse", function()
    support.fails("load: sound loads as float32", function() ca.load("a.wav", { dtype = "bool" }) end)
    support.fails("dtype, partial", function() ca.load("a.wav", { rate = 1 }) end)
    support.fails("load: the path holds a zero byte", function() ca.load "a.wav\0.wav" end)
    support.fails("load: the path must be a string", function() ca.load() end)
  end)
end)

describe("save of sound", function()
  if scratch.lacks ".wav" then
    return pending "libsndfile is not installed"
  end

  it("writes int16 as the plain WAV file", function()
    local samples = ca.array(ramp(10), { dtype = "int16" }):reshape { 5, 2 }
    assert.equal(files.wav(ramp(10), { channels = 2, rate = 44100 }), scratch.save(".wav", samples, { rate = 44100 }))
  end)

  it("keeps the samples and the rate in every format", function()
    for _, extension in ipairs { ".wav", ".flac", ".aiff", ".w64", ".rf64" } do
      for _, count in ipairs { 0, 1000 } do
        local samples = ca.array(ramp(count, 1 / 32768), { dtype = "float32" })
        local loaded, rate = assert(load(extension, scratch.save(extension, samples, { rate = 8000 })))
        assert.same({ samples:totable(), 8000 }, { loaded:totable(), rate })
      end
    end
  end)

  it("rounds floats to the nearest integer sample", function()
    local bytes = scratch.save(".wav", { -1, 0.5, 1.6 / 32768, 1 }, { rate = 8000, bits = 16 })
    assert.equal(files.wav { -32768, 16384, 2, 32767 }, bytes)
  end)

  it("keeps loud floats, but does not clip them to integers", function()
    assert.same({ 2.5 }, load(".wav", scratch.save(".wav", { 2.5 }, { rate = 1 })):totable())
    local folder <close> = scratch.folder()
    refuses("can't hold values outside", ca.save(folder.path .. "/a.flac", { 1.5 }, { rate = 8000 }))
    refuses("can't hold NaN", ca.save(folder.path .. "/a.flac", { 0 / 0 }, { rate = 8000 }))
    assert.equal("", folder:run "ls -A")
  end)

  it("raises an error for misuse", function()
    support.fails("save: sound needs its frames a second", function() ca.save("a.wav", { 0.5 }) end)
    support.fails("not int64", function() ca.save("a.wav", { 1 }, { rate = 1 }) end)
    support.fails("not .ogg", function() ca.save("a.ogg", { 0.5 }, { rate = 1 }) end)
    support.fails("16 or 24", function() ca.save("a.flac", { 0.5 }, { rate = 1, bits = 32 }) end)
    support.fails("not {2, 2000}", function() ca.save("a.wav", ca.zeros { 2, 2000 }, { rate = 1 }) end)
    support.fails("under 4 GiB", function() ca.save("a.wav", ca.zeros(1):broadcast_to(2 ^ 30), { rate = 1 }) end)
  end)
end)
