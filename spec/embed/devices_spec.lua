local ca = require "clarray"
local programs = require "spec.embed.programs"
local support = require "spec.support"

local TWO_DEVICES = "POCL_DEVICES='pthread pthread'"

describe("a pooled buffer's old contents", function()
  local x = support.list(1001, function(i) return i * 37 % 101 - 50.0 end)

  -- Leaves idle buffers of every size that the jobs use, full of one byte.
  local function fill_pool(byte)
    local held = {}
    for size = 64, 20000, 64 do
      for _ = 1, 4 do
        held[#held + 1] = ca.frombytes(byte:rep(size), { dtype = "uint8" })
      end
    end
    for _, array in ipairs(held) do
      array:free()
    end
  end

  for name, job in pairs {
    zeros = function() return ca.zeros(1001) end,
    pad = function(a) return a:pad(7) end,
    concatenate = function(a) return ca.concatenate { a, a[{ { 1, 3 } }] } end,
    ["a padded transform"] = function(a) return ca.rfft(a, { n = 1024 }) end,
    selection = function(a) return a[a:gt(0)] end,
    ["an empty sum"] = function(a) return a[{ { 1, 0 } }]:reshape { 0, 300 }:sum { axis = 1 } end,
  } do
    it("never show in " .. name, function()
      local function after(byte)
        collectgarbage()
        fill_pool(byte)
        return job(ca.array(x, { dtype = "float32" })):tobytes()
      end
      assert.is_true(after "\0" == after "\255")
    end)
  end
end)

-- PoCL can show one processor as two devices.
if ca.device().platform:find "Portable" then
  describe("two devices", function()
    it("pass arrays to each other, and refuse to mix them", function()
      local output = support.run_script([[
        local first, second = table.unpack(ca.devices())
        ca.set_device(first)
        local a = ca.array { { 1, 2, 3 }, { 4, 5, 6 } }
        local b = a:transpose():to(second)
        assert(b.device == second and a.device == first and ca.zeros(0):to(second).size == 0)
        print(table.unpack((b + { 10, 20 })[3]:to(first):totable()))
        local large = ("0123456789abcdef"):rep(9001)
        assert(ca.frombytes(large, { dtype = "uint16" })[{ { 4, -1 } }]:to(second):tobytes() == large:sub(7))
        for _, mix in ipairs {
          function() return a + b:transpose() end,
          function() a[1] = b[{ {}, 1 }] end,
          function() return a[b[1][{ { 1, 1 } }] ] end,
          function() return a[b:transpose():gt(0)] end,
          function() return ca.concatenate { a, b:transpose() } end,
        } do
          print((select(2, pcall(mix)):match "different devices"))
        end
      ]], TWO_DEVICES)
      assert.equal("13\t26\n" .. ("different devices\n"):rep(5), output)
    end)

    it("can be adopted from one context of the host's, or in part", function()
      programs.passes(TWO_DEVICES .. " build/spec/embed/contexts")
    end)

    it("share the example's job", function()
      local lua = os.getenv "LUA" or "lua5.4"
      local output = programs.output(("%s %s examples/devices.lua 501"):format(TWO_DEVICES, lua))
      assert.matches("^250 rows on device 1.*\n251 rows on device 2", output)
      assert.near(1, tonumber(output:match "has 100 cycles and amplitude (%d%.%d+)"), 0.02)
    end)
  end)
end
