local ca = require "clarray"
local support = require "spec.support"

local BLUE = { 0x26, 0x70, 0xb8 }

local function saved(picture, extension, read, options)
  local base = os.tmpname()
  local path = base .. extension
  assert(picture:save(path, options))
  local contents = read(path)
  os.remove(path)
  os.remove(base)
  return contents
end

local function svg(picture)
  return saved(picture, ".svg", function(path)
    local file <close> = assert(io.open(path))
    return file:read "a"
  end)
end

local function png(picture, options)
  return saved(picture, ".PNG", ca.load, options)
end

local function lines(picture)
  local found = {}
  for line in tostring(picture):gmatch "[^\n]+" do
    found[#found + 1] = line
  end
  return found
end

local function bytes_read(draw)
  return support.counted(draw).bytes_read
end

describe("plot", function()
  it("draws a rising line from corner to corner, inside the width", function()
    local drawn = lines(ca.plot({ 0, 10 }, { 0, 4 }, { width = 20, height = 2, range = { 0, 4 }, title = "Up" }))
    assert.matches("^ +Up$", drawn[1])
    assert.matches("^4 ┤       +%S+⠉$", drawn[2])
    assert.matches("^0 ┤⣀%S+$", drawn[3])
    assert.matches("^ +0 .*10$", drawn[5])
    for _, line in ipairs(drawn) do
      assert.is_true(utf8.len(line) <= 20)
    end
  end)

  it("leaves no dot out of a level line", function()
    for width = 20, 100 do
      local top = lines(ca.plot({ 1, 1 }, { width = width, height = 2, range = { 0, 1 }, color = false }))[1]
      assert.equal("", (top:match "┤(.*)":gsub("⠉", "")))
    end
  end)

  it("keeps one spike in a million, and reads little back", function()
    local y = ca.zeros(1000003)
    y[750000], y[5] = 100, 0 / 0
    local picture
    assert.is_true(bytes_read(function()
      picture = ca.plot(y, { range = { 0, 100 }, width = 47, height = 4 })
    end) < 20000)
    local before = lines(picture)[1]:match "^100 ┤( +)%S+$"
    assert.near(0.75 * 41, #before, 1)
  end)

  it("draws a big cloud as the cells that it fills", function()
    local x = ca.array(support.list(5000, function(i)
      return i % 2 + 0.0
    end))
    local _, dots = svg(ca.plot(x, x)):gsub("h%.1", "")
    assert.equal(2, dots)
  end)

  it("breaks a line at NaN, and keeps labels as text", function()
    local picture = ca.plot({ 1, 2, 0 / 0, 3, 4 }, { title = "a < b & \27c\255", labels = { "µ" } })
    local text = svg(picture)
    assert.equal(2, select(2, text:gsub("<path", "")))
    assert.matches(">a &lt; b &amp;  c%?</text>", text)
    assert.matches(">µ</text>", text)
  end)

  it("takes nothing, constants, and the extremes of floats", function()
    local extremes = ca.device().fp64 and { -1.7e308, 1.7e308 } or { -3e38, 3e38 }
    for _, y in ipairs { {}, { 5 }, { 0, 0 }, { 1 / 0, 0 / 0 }, extremes, { 1, 1 + 2 ^ -52 }, { 0, 5e-324 } } do
      for _, picture in ipairs { ca.plot(y), ca.hist(y), ca.image { y } } do
        assert.is_nil((tostring(picture) .. svg(picture):gsub("base64[^>]*", "")):find "%f[%a][ni][an][nf]%f[%A]")
      end
    end
  end)

  it("uses colour only on request, away from a terminal", function()
    assert.is_nil(tostring(ca.plot({ 1, 2 }, { color = false })):find "\27")
    assert.matches("\27%[38;", tostring(ca.plot({ 1, 2 }, { color = true })))
  end)
end)

describe("hist", function()
  it("gives each integer a bar as tall as its count", function()
    local picture = ca.hist { 1, 2, 2, 3, 3, 3, 3 }
    local heights = {}
    for height in svg(picture):gmatch 'height="(%d+)" fill="#2670b8"' do
      heights[#heights + 1] = height / (heights[0] or height)
      heights[0] = heights[0] or height
    end
    support.same({ 1, 2, 4 }, heights, 0.02)
    local pixels = png(picture, { width = 300, height = 200 })
    assert.same({ 200, 300, 3 }, pixels.shape)
    support.same(BLUE, pixels[40][250])
    support.same({ 255, 255, 255 }, pixels[35][70])
  end)

  it("counts no integer outside its range", function()
    local function bars(values, range)
      return select(2, svg(ca.hist(values, { range = range })):gsub('fill="#2670b8"', ""))
    end
    assert.equal(1, bars({ 0, 1, 2 }, { 0.5, 1.5 }))
    assert.equal(1, bars({ 0, 101 }, { 0, 100 }))
  end)
end)

describe("image", function()
  it("puts the first row at the top, or at the bottom", function()
    local options = { width = 20, height = 2, color = false }
    local drawn = lines(ca.image({ { 0, 0 }, { 1, 0 } }, options))
    assert.same({ "1 ┤....", "2 ┤@@.." }, { drawn[1], drawn[2] })
    options.origin = "bottom"
    assert.equal("2 ┤@@..", lines(ca.image({ { 0, 0 }, { 1, 0 } }, options))[1])
  end)

  it("averages a big matrix on the device, to its last row", function()
    local m = ca.zeros { 3001, 3 }
    m[3001] = 1
    local picture
    assert.is_true(bytes_read(function()
      picture = ca.image(m, { height = 751, width = 20, color = false })
    end) < 3001)
    local drawn = lines(picture)
    assert.matches("%.%.%.$", drawn[750])
    assert.matches("@@@$", drawn[751])
  end)

  it("shows three channels as they are", function()
    support.same(BLUE, png(ca.image(ca.array({ { BLUE } }, { dtype = "uint8" })))[300][400], 0.03)
  end)
end)

describe("a picture", function()
  it("is the same in a locale with decimal commas", function()
    local function both()
      local picture = ca.image({ { 0.25, 0.5 } }, { x = { 0, 1e-5 }, color = false })
      return tostring(picture) .. svg(picture) .. svg(ca.plot { 0.25, 0.5 })
    end
    local expected = both()
    if not os.setlocale "de_DE.UTF-8" then
      return pending "no German locale"
    end
    finally(function()
      os.setlocale "C"
    end)
    assert.equal(expected, both())
  end)

  it("returns a message for a file that it cannot write", function()
    local picture = ca.plot { 1, 2 }
    assert.same({ nil, "a.gif: a picture is saved as .png or .svg" }, { picture:save "a.gif" })
    assert.same({ picture:save "a.gif" }, { ca.save("a.gif", picture) })
    assert.matches("^spec/no folder/a.svg: ", select(2, picture:save "spec/no folder/a.svg"))
  end)

  it("refuses what it cannot draw", function()
    for message, call in pairs {
      ["plot: cannot draw complex numbers"] = { ca.plot, { ca.complex(1, 2) } },
      ["plot: expected x to be a vector of 2, like y, not shape {3}"] = { ca.plot, { 1, 2, 3 }, { 1, 2 } },
      ["plot: cannot tell 9 series apart"] = { ca.plot, ca.zeros { 2, 9 } },
      ["plot: labels must be a list of 1"] = { ca.plot, { 1 }, { labels = "a" } },
      ["hist: range must be two different finite numbers"] = { ca.hist, { 1 }, { range = { 2, 1 } } },
      ["hist: bins must be from 1 to 1000, not 0"] = { ca.hist, { 1 }, { bins = 0 } },
      ["image: expected a matrix"] = { ca.image, { 1, 2 } },
      ["width must be from 200 to 4096"] = { ca.plot({ 1 }).save, ca.plot { 1 }, "a.png", { width = 1e6 } },
    } do
      support.fails(message, function()
        call[1](table.unpack(call, 2))
      end)
    end
  end)
end)
