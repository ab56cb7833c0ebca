local ca = require "clarray"
local programs = require "spec.embed.programs"
local passes = programs.passes

local HOSTS = { "copies", "loans", "dlpack", "misuse", "limits", "lifetime", "threads" }

-- Drivers are not built with the sanitizers, and their compilers keep memory to the end.
-- LLVM also replaces the signal stack that ASan would free.
local ADDRESS = "ASAN_OPTIONS=use_sigaltstack=0 "
  .. "LSAN_OPTIONS=suppressions=spec/embed/driver.leaks:print_suppressions=0 build/address/"
local THREAD = "TSAN_OPTIONS=ignore_noninstrumented_modules=1 setarch -R build/thread/"

describe("a C host", function()
  for _, name in ipairs(HOSTS) do
    it("passes " .. name, function()
      passes("build/spec/embed/" .. name)
    end)
  end

  it("lends memory that no kernel reads or writes beyond", function()
    local jobs = {
      "a * 2", "a:sum()", "a:cumsum()", "a[a:gt(50)]", "a:sort()", "a:median()", "ca.rfft(a)",
      "a[m]", "m:where()", "m:cumsum()", "m:argsort()",
    }
    passes(programs.at_the_edge("", jobs))
  end)

  it("lends memory that is not aligned to a kernel of vectors", function()
    passes [[build/spec/embed/edges '
      local double = ca.kernel { source = "kernel void f(global float4 *a) { a[get_global_id(0)] *= 2; }" }
      double:run({ global = 62 }, x)
      for i, value in ipairs(x:totable()) do
        assert(value == (i - 1) * 37 % 101 * (i <= 248 and 2 or 1))
      end']]
  end)

  -- A GPU's driver needs addresses that the sanitizers reserve.
  if ca.device().type == "cpu" then
    for _, name in ipairs(HOSTS) do
      it("passes " .. name .. " under ASan and UBSan", function()
        passes(ADDRESS .. "spec/embed/" .. name)
      end)
    end

    it("passes threads under TSan", function()
      passes(THREAD .. "spec/embed/threads")
    end)
  end
end)

describe("the libraries", function()
  it("define only the names in clarray.h, and so no Lua", function()
    local header = assert(io.open "src/clarray.h")
    local declared = {}
    for name in header:read "a":gmatch "\nCLARRAY_API [^(]-([%w_]+)%(" do
      declared[#declared + 1] = name
    end
    header:close()
    table.sort(declared)
    for _, library in ipairs { "-D build/clarray.so", "-D build/libclarray.so", "-g build/libclarray.a" } do
      local defined = {}
      for name in programs.output("nm --defined-only " .. library):gmatch "%x %a (%S+)" do
        defined[#defined + 1] = name
      end
      table.sort(defined)
      assert.same(declared, defined)
    end
    assert.is_nil(programs.output "readelf -d build/libclarray.so":find "liblua")
  end)
end)
