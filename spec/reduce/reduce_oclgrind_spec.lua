local support = require "spec.support"
local check_shapes = require "spec.reduce.cases"

describe("the reduction kernels", function()
  it("have no race and no bad access", function()
    check_shapes { { 8500 }, { 5, 70 }, { 130, 3 }, { 2, 36, 8 } }
    support.tuned({ cpu_shaped = true }, function()
      check_shapes { { 5, 70 } }
    end)
  end)
end)
