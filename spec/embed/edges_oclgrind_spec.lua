local programs = require "spec.embed.programs"

describe("loans under a GPU's kernels", function()
  it("are never reached beyond their ends", function()
    local jobs = {
      "a * 2", "a:sum()", "a[a:gt(50)]", "a:argsort()", "ca.rfft(a)", "a[{ { 1, 248 } }]:reshape { 2, -1 } + 1",
      "a[m]", "m:where()",
    }
    programs.passes(programs.at_the_edge("cpu_shaped = false, group = 32", jobs))
  end)

  it("are not used after they end", function()
    programs.passes "build/spec/embed/loans"
  end)
end)
