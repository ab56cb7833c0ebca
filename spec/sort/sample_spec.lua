local ca = require "clarray"
local check = require "spec.sort.check"
local support = require "spec.support"

local LENGTH = 70001

-- With one compute unit and small groups, short rows take several levels.
local function in_small_groups(fn)
  support.tuned({ cpu_shaped = false, group = 32, local_bytes = 32768, compute_units = 1 }, fn)
end

-- Says how a sort went: by "sample", by "radix", or by "both" if it gave up after dealing.
local function method_in(kernels, keys)
  local finished, radix_bytes = false, 0
  for _, kernel in ipairs(kernels) do
    finished = finished or kernel.name:find "sample_finish" ~= nil
    radix_bytes = math.max(radix_bytes, kernel.name:find "radix_survey" and kernel.bytes or 0)
  end
  return not finished and "radix" or radix_bytes >= 8 * #keys and "both" or "sample"
end

local function method_of(keys, descending)
  local sorted = keys:sort { descending = descending }
  local method = method_in(ca.profile(sorted.eval, sorted).kernels, keys)
  check.identical(check.expected(keys, descending), sorted, method)
  return method
end

local function with_specials(keys, every)
  local specials = ca.array({ 0.0, -0.0, 0 / 0, -(0 / 0), -0.0, 1 / 0, -1 / 0 }, { dtype = keys.dtype })
  local places = ca.range(1, #keys, every)
  keys[places] = specials[places % #specials + 1]
  return keys
end

describe("a sample sort", function()
  if not ca.device().fp64 then
    return
  end

  it("takes keys of any smooth distribution", function()
    in_small_groups(function()
      for p, pattern in ipairs { "random", "sorted", "reversed", "skewed" } do
        assert.equal("sample", method_of(check.keys("float64", { LENGTH + p }, pattern), p % 2 == 0))
      end
    end)
  end)

  it("keeps the order of zeros and NaNs", function()
    in_small_groups(function()
      local keys = with_specials(check.keys("float64", { LENGTH }, "random"), 1201)
      assert.equal("sample", method_of(keys, false))
      assert.equal("sample", method_of(keys, true))
    end)
  end)

  it("gives keys and their order at once, with equal keys by their places", function()
    in_small_groups(function()
      local keys = with_specials((check.keys("float64", { LENGTH }, "random") * 100):round():eval(), 2401)
      local values, places = check.expected(keys, true)
      local sorted, moved
      local kernels = ca.profile(function()
        sorted, moved = ca.sort_by_key(keys, ca.range(1, LENGTH), { descending = true })
      end).kernels
      assert.equal("sample", method_in(kernels, keys))
      check.identical(values, sorted, "keys")
      check.identical(places, moved, "values")
    end)
  end)

  it("leaves keys that repeat often to the radix sort", function()
    in_small_groups(function()
      for _, pattern in ipairs { "few", "constant", "special" } do
        assert.equal("radix", method_of(check.keys("float64", { LENGTH }, pattern)))
      end
    end)
  end)

  it("starts again if the sample misleads it", function()
    -- The places that kernels/sort/sample_draw.cl takes, for 17 * 17 buckets.
    local count, places = 17 * 17 * 48, {}
    local stride = (LENGTH << 32) // count
    for at = 0, count - 1 do
      local bits = (at ~ at >> 15) * 0x9e3779b1 & 0xffffffff
      bits = (bits ~ bits >> 13) * 0x85ebca6b & 0xffffffff
      places[at + 1] = (at * stride + math.floor(stride * ((bits ~ bits >> 16) / 2 ^ 32)) >> 32) + 1
    end
    in_small_groups(function()
      local keys = check.keys("float64", { LENGTH }, "random")
      keys[ca.array(places)] = ca.range(1001, 1000 + count)
      assert.equal("both", method_of(keys))
    end)
  end)
end)
