local support = require "spec.support"
local reference = require "spec.matmul.reference"

describe("matmul", function()
  it("stays inside its buffers at the edges of its blocks", function()
    support.in_both_shapes(function()
      reference.check({ 2, 9, 3 }, { 2, 3, 33 }, { 2, 9, 33 }, "int32")
      reference.check({ 5, 2 }, { 2, 17 }, { 5, 17 }, "complex64")
    end)
    support.tuned({ cpu_shaped = true }, function()
      reference.check({ 257, 257 }, { 257, 1 }, { 257, 1 }, "float32")
      reference.check({ 1, 257 }, { 257, 257 }, { 1, 257 }, "float32")
      reference.check({ 13201, 5 }, { 5, 1 }, { 13201, 1 }, "float32")
      reference.check({ 1, 13201 }, { 13201, 5 }, { 1, 5 }, "float32")
    end)
  end)
end)
