-- Functions that are composed in Lua, given an array that is not on the current device.
local ca = require "clarray"
local support = require "spec.support"

-- The current device is the only one without doubles, and then the only one with them.
local SCRIPT = [[
  local calls = {
    equal = function(x) return ca.array(ca.equal(x, { 1, 2, 3, 4, 5, 6, 7, 8 })):to(x.device) end,
    allclose = function(x) return ca.array(ca.allclose({ 1.5 }, x * 0 + 1.5)):to(x.device) end,
    dot = function(x) return ca.dot({ 0.1 }, x:reshape { 1, 8 }) end,
    outer = function(x) return ca.outer({ 0.1 }, x) end,
    stack = function(x) return ca.stack { { 1, 2, 3, 4, 5, 6, 7, 0.1 }, x } end,
    histogram = function(x) return ca.concatenate { x:histogram { bins = { 0.1, 4, 9 } } } end,
    unique = function(x) return x:unique() end,
    dct = function(x) return x:dct() end,
    convolve = function(x) return ca.convolve({ 0.1 }, x) end,
    stft = function(x) return x:stft { window = { 0.1, 0.3 } } end,
    istft = function(x) return x:stft({ size = 4 }):istft() end,
    welch = function(x) return ca.concatenate { x:welch { size = 4, rate = 0.3 } } end,
    plot = function(x) return tostring(ca.plot({ 1, 2, 3, 4, 5, 6, 7, 8.1 }, x)) end,
    hist = function(x) return tostring(ca.hist(x)) end,
  }
  local function outcome(call, x)
    local result = call(x)
    return ca.is_array(result) and result.device.index .. result.dtype .. result:tobytes() or result
  end
  ca.set_device(2)
  ca.tune { fp64 = false }
  for home = 1, 2 do
    for name, call in pairs(calls) do
      ca.set_device(home)
      local x = ca.range(1.0, 8)
      local expected = outcome(call, x)
      ca.set_device(3 - home)
      assert(outcome(call, x) == expected, name .. " differs")
      assert(not pcall(ca.dct, x, { type = 5 }))
      assert(ca.device().index == 3 - home, name .. " changed the device")
    end
  end
  io.write "alike"
]]

it("an array gives the same results whichever device is current", function()
  if not ca.device().platform:find "Portable" then
    return pending "only PoCL can show one processor as two devices"
  end
  assert.equal("alike", (support.run_script(SCRIPT, "CLARRAY_DEVICE=1 POCL_DEVICES='pthread pthread'")))
end)
