local ca = require "clarray"
local support = require "spec.support"

local MIB = 1 << 20

local function ones(bytes)
  return ca.ones(bytes // 4, { dtype = "float32" }):eval()
end

describe("device memory", function()
  it("stays bounded in a loop that drops large arrays and never collects", function()
    local size = ca.device().type == "gpu" and 1024 * MIB or 16 * MIB
    support.tuned({ memory = math.min(ca.device().memory, 64 * size) }, function()
      assert.is_true(support.counted(function()
        for _ = 1, 1000 do
          ones(size)
        end
      end).bytes_peak <= 5 * size)
    end)
  end)

  it("is collected when full, even with the collector stopped", function()
    support.tuned({ memory = 16 * MIB }, function()
      collectgarbage "stop"
      finally(function() collectgarbage "restart" end)
      for _ = 1, 20 do
        assert.equal(1, ones(6 * MIB)[-1])
      end
    end)
  end)

  it("gives an error when it is truly full, and loses nothing", function()
    support.tuned({ memory = 16 * MIB }, function()
      local a, b = ones(6 * MIB), ones(6 * MIB)
      local pending = a + 1
      support.fails("has no room for 6 MiB more: arrays hold 12 MiB of its 16 MiB", function() pending:eval() end)
      b:free()
      assert.equal(2, pending[-1])
    end)
  end)

  it("is not held by lazy results that are smaller than their inputs", function()
    support.tuned({ memory = 32 * MIB }, function()
      local sums, total = {}, 0
      for i = 1, 40 do
        sums[i] = ones(4 * MIB):sum { axis = 1 }
        total = total + ones(4 * MIB)
      end
      assert.same({ MIB, MIB, 40 }, { sums[1]:item(), sums[40]:item(), total[1] })
    end)
  end)

  it("survives a finalizer that frees an array in use", function()
    local a = ones(MIB)
    setmetatable({}, { __gc = function() a:free() end })
    collectgarbage()
    support.fails("was freed", function() a:sum() end)
  end)
end)
