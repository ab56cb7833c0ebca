-- The programs of examples/.
local ca = require "clarray"
local folder = require "spec.support.folder"
local samples = require "spec.docs.samples"
local support = require "spec.support"

local function run(name, arguments)
  local source = ("arg = { %s } dofile %q"):format(arguments, ("%s/examples/%s.lua"):format(folder.root, name))
  local output, ok = support.run_script(source)
  assert(ok, output)
  return output
end

it("every example is run by a spec", function()
  local specs = {
    ["blur.lua"] = "docs/examples", ["denoise.lua"] = "docs/examples", ["outliers.lua"] = "docs/examples",
    ["life.lua"] = "kernels/examples", ["mandelbrot.lua"] = "kernels/examples", ["nbody.lua"] = "kernels/examples",
    ["devices.lua"] = "embed/devices", ["option.lua"] = "random/example", ["spectrum.lua"] = "demo/spectrum",
    host = "embed/example",
  }
  for name in assert(io.popen "ls examples"):lines() do
    local spec = assert(specs[name], "no spec runs examples/" .. name)
    assert.matches(name:match "%w+", folder.read(("spec/%s_spec.lua"):format(spec)))
  end
end)

it("denoise takes most of the noise from a tone", function()
  local _ <close> = samples.enter()
  run("denoise", "'recording.wav', 'clean.wav'")
  local function noise_in(path)
    local power = 0
    for i, value in ipairs(ca.load(path):totable()) do
      power = power + (value - samples.tone(i)) ^ 2
    end
    return power
  end
  assert.same(ca.load("recording.wav").shape, ca.load("clean.wav").shape)
  assert.is_true(noise_in "clean.wav" < noise_in "recording.wav" / 5)
end)

it("blur turns a point into a Gaussian, and leaves even colours alone", function()
  local _ <close> = samples.enter()
  run("blur", "'photo.png', 'soft.png', '1.5'")
  local expected = support.list(17, function(row)
    return support.list(21, function(column)
      local squared_distance = (row - 9) ^ 2 + (column - 11) ^ 2
      return { math.floor(255 * math.exp(-squared_distance / 4.5) / (4.5 * math.pi) + 0.5), 100, 200 }
    end)
  end)
  support.same(expected, ca.load "soft.png")
end)

it("outliers gives a column's quantiles, and the row that stands out", function()
  local _ <close> = samples.enter()
  local expected = "5 values, 1 missing\nleast 18, quartiles 19 20 21, greatest 55\nrow 4 is an outlier: 55\n"
  assert.equal(expected, run("outliers", "'weather.csv', 'temp'"):match "^.*outlier: %d+\n")
end)
