local ca = require "clarray"
local support = require "spec.support"

local function floats(n)
  return ca.ones(n, { dtype = "float32" }):eval()
end

describe("explain", function()
  it("shows a chain as one kernel, with its operations and source", function()
    local y = ca.sqrt(floats(100) * 3 + 1)
    local text = ca.explain(y)
    assert.matches("^1 launch of 1 kernel\n1%. fuse/map\n   load: read float32, multiply, add, sqrt\n", text)
    assert.matches("= sqrt_[%w_]+%(v%d%);", text)
    assert.equal(2, y[100])
    assert.matches("^No kernel to launch", ca.explain(y))
  end)

  it("gives a whole valid program, or no source", function()
    local source = ca.explain(ca.sqrt(floats(9) * 3 + 1), { source = "all" }):match "\n// 1%..*"
    assert.matches("kernel ", source)
    assert.is_true(ca.template.validate(source))
    assert.is_nil(ca.explain(ca.sqrt(floats(9) * 3 + 1), { source = "none" }):find "INLINE")
  end)

  it("takes a function, since a reduction runs at once", function()
    local x = floats(100)
    assert.matches("reduce/rows\n.*read float32, sqrt", ca.explain(function()
      return x:sqrt():sum()
    end))
    support.fails("explain: expected an array or a function, not a number", function()
      ca.explain(3)
    end)
  end)

  it("refuses a freed array, but not a function that returns one", function()
    local function freed()
      local x <close> = floats(1)
      return x
    end
    support.fails("explain: the array was freed", function()
      ca.explain(freed())
    end)
    assert.matches("^1 launch", ca.explain(freed))
  end)
end)

describe("profile", function()
  it("counts the launches and bytes of each kernel, and times them", function()
    local x = floats(1 << 20)
    local report = ca.profile(function(times)
      for _ = 1, times do
        ca.sqrt(x * 3 + 1):eval()
      end
      return -x
    end, 3)
    assert.equal(2, #report.kernels)
    assert.is_true(report.kernels[1].seconds >= report.kernels[2].seconds)
    for _, kernel in ipairs(report.kernels) do
      assert.equal(kernel.work:find "sqrt" and 3 or 1, kernel.launches)
      assert.equal(kernel.launches * 8 << 20, kernel.bytes)
      assert.is_true(kernel.bandwidth > 1e6 and kernel.bandwidth < 1e14)
    end
    assert.is_true(report.kernel_seconds < report.seconds)
    assert.matches(" 3 +25.2 MB +[%d.]+ .B/s  fuse/map: multiply add sqrt\n", tostring(report))
  end)

  it("includes the user's own kernels", function()
    local kernel = ca.kernel { name = "clear", source = "kernel void clear(global float *x) { *x = 0; }" }
    local record = ca.profile(kernel.run, kernel, { global = 1 }, floats(10)).kernels[1]
    assert.same({ "clear", 1, 40 }, { record.name, record.launches, record.bytes })
  end)

  it("stops at an error, and does not nest", function()
    support.fails("boom", function()
      ca.profile(function()
        error "boom"
      end)
    end)
    assert.error_matches(function()
      ca.profile(ca.profile, print)
    end, "cannot run inside ca.profile")
    assert.same({}, ca.profile(os.time).kernels)
  end)
end)
