-- Index checks that the translator leaves out, and those that it must keep.
local ca = require "clarray"
local support = require "spec.support"

-- Each finds an element for some positions and values of `k`, and misses for others.
local BODIES = {
  "v = a[i] + a[2]",
  "v = a[k]",
  "v = a[i > 1 and i - 1 or k] + a[i < k and i + 1 or 1]",
  "v = a[i <= k and i + 1 or 1]",
  "if k < i then v = a[i - 2] end",
  "v = a[i % k + 1]",
  "for j = 1, k do v = v + a[j] end",
  "for j = k, 1, -2 do v = v + a[j] end",
  "local j = 1 for _ = 2, k do j = j + 1 end v = a[j]",
}
-- Positions and `k`, for an array of 6. The first of them lets the translator assume the most.
local CALLS = { { 5, 5 }, { 6, 6 }, { 6, 7 }, { 7, 6 }, { 3, 1 }, { 3, 2 }, { 2, -1 }, { 5, 5 } }

local function body_of(text, ...)
  return assert(load(("local a, out, k = ... return function(i) local v = 0 %s out[i] = v + 0 end"):format(text)))(...)
end

describe("an index", function()
  for _, text in ipairs(BODIES) do
    it("misses when it does on the host, in: " .. text, function()
      local a = ca.range(11, 16)
      for _, call in ipairs(CALLS) do
        local count, k = table.unpack(call)
        local expected, out = {}, ca.zeros(count, { dtype = "int64" })
        local on_host = body_of(text, a, expected, k)
        local works = pcall(support.list, count, on_host)
        assert.equal(works, (pcall(ca.parallel, count, body_of(text, a, out, k))), count .. ", " .. k)
        if works then
          support.same(expected, out)
        end
      end
    end)
  end

  it("that is surely in range leaves nothing to wait for", function()
    local a, out = ca.range(11, 16):eval(), ca.zeros(6, { dtype = "int64" }):eval()
    assert.equal(0, support.counted(function()
      ca.parallel(6, body_of(BODIES[3], a, out, 6))
    end).bytes_read)
    support.same({ 28, 24, 26, 28, 30, 26 }, out)
  end)
end)
