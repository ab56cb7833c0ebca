-- Arguments that the functions in Lua must refuse themselves, before their own sums overflow.
local ca = require "clarray"
local support = require "spec.support"

local HUGE = math.maxinteger

it("a signal's function names the argument that is wrong", function()
  for text, call in pairs {
    ["dct: n must be at most 2^39, not " .. HUGE] = { ca.dct, { 1, 2 }, { n = HUGE } },
    ["stft: size and hop must be at most 2^40"] = { ca.stft, { 1, 2 }, { size = HUGE } },
    ["istft: size and hop must be at most 2^40"] = { ca.istft, { { 1, 2 } }, { hop = HUGE } },
    ["stft: window must be one of hann"] = { ca.stft, { 1, 2 }, { window = "gauss" } },
    ["welch: rate must be finite and above 0, not inf"] = { ca.welch, { 1, 2 }, { rate = math.huge } },
    ["window: name must be a string"] = { ca.window },
  } do
    support.fails(text, function()
      call[1](call[2], call[3])
    end)
  end
end)
