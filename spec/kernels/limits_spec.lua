local ca = require "clarray"
local support = require "spec.support"

local function joined(count, separator, format)
  return table.concat(support.list(count, function(i)
    return (format:gsub("<", i - 1):gsub("@", i))
  end), separator)
end

describe("a compiled function", function()
  local function refuses(text, source)
    local fn = assert(load(source))()
    support.fails(text, function() ca.vectorize(fn) { 1.5 } end)
  end

  it("is refused past its limits of size and nesting", function()
    local first = "local function f0(x) return x end "
    refuses("too large to compile", "return function(x) " .. ("x = x + 1 "):rep(17000) .. "return x end")
    local doubling = joined(20, " ", "local function f@(x) return f<(x) + f<(x) end")
    refuses("too large to compile", first .. doubling .. " return f20")
    local chain = joined(40, " ", "local function f@(x) return f<(x) + 1 end")
    refuses("nested more than 32 deep", first .. chain .. " return f40")
  end)

  it("is refused if its types take too many rounds to settle", function()
    refuses("too large to compile", ("return function(x) local a0, %s while x > 0 do %s %s a190 = x end return x end")
      :format(joined(190, ", ", "a@"), ("x = x + 1 "):rep(15000), joined(190, " ", "a< = a@")))
  end)
end)

-- Time that grew faster than the source would outlast the specs' own limit.
describe("a kernel's signature", function()
  it("is found among very many kernels", function()
    support.fails("name must be one of the source's kernels", function()
      ca.kernel { source = ("kernel void k(int a) {}"):rep(3e5) }
    end)
  end)

  it("is read through typedefs that repeat", function()
    local source = "typedef int a;" .. ("typedef a a;"):rep(200) .. "kernel void k(a x) {}"
    support.fails("0.5", function() ca.kernel { source = source }:run({ global = 1 }, 0.5) end)
  end)
end)
