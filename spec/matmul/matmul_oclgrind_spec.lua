local support = require "spec.support"
local reference = require "spec.matmul.reference"

describe("matmul", function()
  it("stays inside its buffers at the edges of its blocks", function()
    support.in_both_shapes(function()
      reference.check({ 2, 9, 3 }, { 2, 3, 33 }, { 2, 9, 33 }, "int32")
      reference.check({ 5, 2 }, { 2, 17 }, { 5, 17 }, "complex64")
    end)
  end)
end)
