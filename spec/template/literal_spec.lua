local ca = require "clarray"
local core = require "spec.template.core"

local function double(value) return ca.template.render("${x}", { x = value }) end

describe("numbers in source", function()
  it("are what C's %a prints for a normal double", function()
    math.randomseed(1)
    for _ = 1, 5000 do
      local value = (math.random() - 0.5) * 2.0 ^ math.random(-900, 900)
      assert.equal(("%a"):format(value), double(value))
    end
  end)

  it("read back exactly at the edges of the range", function()
    for _, value in ipairs { 0.0, -0.0, 1.0, 5e-324, 2.2250738585072e-308, 1.7976931348623157e308 } do
      assert.equal(string.pack("d", value), string.pack("d", tonumber(double(value))))
    end
  end)

  it("have a suffix as floats", function()
    assert.equal("0x1.99999ap-4f", core.float(0.1))
    assert.equal("-0x0p+0f", core.float(-0.0))
    assert.equal("0x1p-149f", core.float(1.4e-45))
  end)

  it("are quotients when they are not finite", function()
    assert.equal("(1.0f / 0)", core.float(math.huge))
    assert.equal("-(1.0f / 0)", double(-math.huge))
    assert.equal("(0.0f / 0)", double(0 / 0))
  end)

  it("keep their point in a locale with a decimal comma", function()
    if not os.execute "test -f /usr/share/i18n/locales/de_DE" then
      return pending "the package locales is not installed"
    end
    assert(os.setlocale "de_DE.UTF-8")
    finally(function() os.setlocale "C" end)
    assert.equal("0,5", ("%.1f"):format(0.5))
    assert.equal("0x1.4p+0", double(1.25))
    assert.equal("0x1.4p+0f", core.float(1.25))
    assert.equal("1234567", double(1234567))
  end)
end)

describe("a generated table", function()
  local tables = {
    {
      { "float", 2, 2, string.pack("ffff", 1, -0.5, math.huge, 3) },
      "float2 t[2] = { (float2)(0x1p+0f, -0x1p-1f), (float2)((1.0f / 0), 0x1.8p+1f), };",
    },
    {
      { "double", 1, 2, string.pack("dd", 0.25, -math.huge) },
      "double t[2] = { 0x1p-2, (double)-(1.0f / 0), };",
    },
  }
  for _, case in ipairs(tables) do
    it("of " .. case[1][1] .. " is written exactly, and builds", function()
      local source = assert(core.table("t", table.unpack(case[1])))
      assert.equal("constant " .. case[2] .. " ", (source:gsub("%s+", " ")))
      assert(core.compile(source))
    end)
  end

  it("is refused when it is empty", function()
    local source, message = core.table("t", "float", 1, 0, "")
    assert.is_nil(source)
    assert.matches("empty initializer", message)
  end)
end)
