-- KERNEL_SEEDS=100 tries that many batches.
local ca = require "clarray"
local support = require "spec.support"
local programs = require "spec.kernels.programs"

local PROGRAMS, CALLS = 25, 60

local function check(seed)
  local fn = assert(load(programs.source(seed, PROGRAMS), "=seed " .. seed))
  fn = (seed % 2 == 0 and load(string.dump(fn, true)) or fn)()
  local lists = programs.arguments(PROGRAMS, CALLS)
  local which, a, b, x, y = table.unpack(support.list(5, function(position)
    return ca.array(lists[position])
  end))
  local floats, integers, kinds = ca.zeros(#which), which:copy(), ca.zeros(#which, { dtype = "bool" })
  ca.parallel(#which, function(i)
    floats[i], integers[i], kinds[i] = fn(which[i], a[i], b[i], x[i], y[i])
  end)
  local actual = { floats:totable(), integers:totable(), kinds:totable() }
  for i, program in ipairs(lists[1]) do
    local arguments = { program, lists[2][i], lists[3][i], lists[4][i], lists[5][i] }
    local label = ("seed %d, all[%d](%q, %q, %q, %q)"):format(seed, table.unpack(arguments))
    support.same({ fn(table.unpack(arguments)) }, { actual[1][i], actual[2][i], actual[3][i] }, 0, label)
  end
end

describe("random programs", function()
  for seed = 1, ca.device().fp64 and tonumber(os.getenv "KERNEL_SEEDS" or 6) or 0 do
    it("give what the interpreter gives, from seed " .. seed, function()
      check(seed)
    end)
  end
end)
