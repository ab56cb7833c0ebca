require "spec.support"
local ca = require "clarray"

describe("random programs", function()
  it("give NumPy's values, fused and unfused", function()
    if not ca.device().fp64 then
      return pending "NumPy's promotions need doubles"
    elseif not os.execute "scripts/find-numpy >/dev/null 2>&1" then
      return pending "NumPy 2 is not installed"
    end
    local process = assert(io.popen "SEED=10 PROGRAMS=10 JOBS=1 scripts/differential 2>&1")
    local output = process:read "a"
    process:close()
    assert.matches("\n10 passed, 0 failed\n$", output)
  end)
end)
