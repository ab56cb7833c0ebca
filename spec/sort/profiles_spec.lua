local check = require "spec.sort.check"
local support = require "spec.support"

local function gpu_shaped(settings)
  -- With one compute unit, small inputs reach every method.
  settings.cpu_shaped, settings.local_bytes, settings.compute_units = false, 16384, 1
  return settings
end

local function launches_to_sort(array)
  array:eval()
  return support.counted(function()
    array:sort():eval()
  end).launches
end

describe("kernels shaped for a GPU", function()
  for _, case in ipairs {
    { "float32", "sort", { group = 1, forward_progress = false } },
    { "int16", "argsort", { group = 32, forward_progress = true, wide_index = true } },
    { "float32", "sort", { group = 64, forward_progress = true, inline_ptx = false } },
    { "int64", "argsort", { group = 256, forward_progress = false } },
  } do
    local dtype, name, settings = table.unpack(case)
    it(("%s %s in groups of %d"):format(name, dtype, settings.group), function()
      support.tuned(gpu_shaped(settings), function()
        for bits = 1, 13 do
          for length = (1 << bits) - 1, (1 << bits) + 1 do
            check.sorts(dtype, { 2, length }, bits % 2 == 0 and "special" or "random", length % 2 == 0, { name })
          end
        end
        check.sorts(dtype, { 40001 }, "special", false, { name })
      end)
    end)
  end

  it("skip the bytes in which no keys differ", function()
    support.tuned(gpu_shaped { group = 64, forward_progress = true }, function()
      local keys = check.keys("int64", { 20000 }, "random")
      for mask, passes in pairs { [0] = 1, [0xff00] = 1, [0xff0000ff00] = 2, [0x0101010000000000] = 3 } do
        local masked = (keys & mask):eval()
        assert.equal(1 + passes, launches_to_sort(masked))
        check.identical(check.expected(masked), masked:sort(), "masked")
      end
    end)
  end)

  it("select by rank", function()
    local keys = check.keys("float32", { 2, 40002 }, "random")
    local sorted = check.expected(keys)
    for _, group in ipairs { 1, 256 } do
      support.tuned(gpu_shaped { group = group }, function()
        local middle = (sorted[{ {}, 20001 }] + sorted[{ {}, 20002 }]) / 2
        check.identical(middle, keys:median { axis = 2 }, "median")
      end)
    end
  end)
end)

describe("kernels shaped for a CPU", function()
  it("sort with wide indices, on many cores", function()
    support.tuned({ cpu_shaped = true, wide_index = true, compute_units = 24 }, function()
      check.sorts("float32", { 5, 3000 }, "special", false, { "sort" })
      check.sorts("float32", { 2, 70000 }, "special", true, { "sort" })
    end)
  end)
end)
