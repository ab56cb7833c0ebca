local ca = require "clarray"
local containers = require "spec.io.containers"
local scratch = require "spec.io.scratch"
local support = require "spec.support"
local nested = require "spec.support.nested"

local function load(width, height, bits, colour, rows, more)
  local facts = more or {}
  facts.width, facts.height, facts.bits, facts.colour = width, height, bits, colour
  return scratch.load(".png", containers.png(facts, rows))
end

describe(".png", function()
  if scratch.lacks ".png" then
    return pending "libpng is not installed"
  end

  it("loads grey, colour and alpha", function()
    support.same({ { 1, 2 }, { 3, 4 } }, load(2, 2, 8, 0, { "\1\2", "\3\4" }))
    support.same({ { { 1, 2 } } }, load(1, 1, 8, 4, { "\1\2" }))
    support.same({ { { 1, 2, 3 }, { 4, 5, 6 } } }, load(2, 1, 8, 2, { "\1\2\3\4\5\6" }))
    support.same({ { { 258, 3, 4, 0 } } }, load(1, 1, 16, 6, { "\1\2\0\3\0\4\0\0" }))
  end)

  it("expands palettes, few bits and interlacing, and applies no gamma", function()
    local chunk = containers.png_chunk
    local palette = chunk("PLTE", "\1\2\3\4\5\6") .. chunk("tRNS", "\9")
    support.same({ { { 4, 5, 6, 255 }, { 1, 2, 3, 9 } } }, load(2, 1, 8, 3, { "\1\0" }, { chunks = palette }))
    support.same({ { 255, 0, 255 } }, load(3, 1, 1, 0, { "\xA0" }))
    support.same({ { 1, 2 }, { 3, 4 } }, load(2, 2, 8, 0, { "\1", "\2", "\3\4" }, { interlaced = true }))
    support.same({ { 100 } }, load(1, 1, 8, 0, { "\100" }, { chunks = chunk("gAMA", string.pack(">I4", 100000)) }))
  end)

  it("saves what it loads", function()
    for dtype, most in pairs { uint8 = 255, uint16 = 65535 } do
      for _, shape in ipairs { { 5, 7 }, { 5, 7, 2 }, { 1, 1, 3 }, { 5, 7, 4 } } do
        local values = nested.random(shape, 0, most)
        local loaded = scratch.load(".png", scratch.save(".png", ca.array(values, { dtype = dtype })))
        assert.same({ dtype, values }, { loaded.dtype, loaded:totable() })
      end
    end
    support.same({ { 255, 0 } }, scratch.load(".png", scratch.save(".png", { { true, false } })))
  end)

  it("saves a picture of many chunks", function()
    local bytes = ("abcdefg"):rep(1001 * 700)
    local picture = ca.frombytes(bytes, { dtype = "uint8", shape = { 4900, 1001 } })
    assert.is_true(bytes == scratch.load(".png", scratch.save(".png", picture)):tobytes())
  end)

  it("refuses a cut, damage and a false size", function()
    local bytes = containers.png({ width = 2, height = 1, bits = 8, colour = 0 }, { "ab" })
    for length = 0, #bytes - 1 do
      scratch.refuses("truncated", scratch.load(".png", bytes:sub(1, length)))
    end
    scratch.refuses("not a valid PNG file", scratch.load(".png", (bytes:gsub("ab", "ac"))))
    scratch.refuses("not a valid PNG file", scratch.load(".png", ("text"):rep(9)))
    scratch.refuses("can't hold {100000, 100000} pixels", load(100000, 100000, 8, 0, { "a" }))
  end)

  it("raises an error for what is no picture", function()
    support.fails("save: a picture is uint8", function() ca.save("a.png", { { 0.5 } }) end)
    for _, shape in ipairs { { 4 }, { 0, 4 }, { 2, 2, 5 } } do
      local pixels = ca.zeros(shape, { dtype = "uint8" })
      support.fails("a picture is {height, width}", function() ca.save("a.png", pixels) end)
    end
  end)
end)
