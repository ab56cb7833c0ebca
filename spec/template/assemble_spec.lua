-- Programs made of several templates, as the library's own are.
local core = require "spec.template.core"

local function error_of(program)
  local source, message = core.assemble(program)
  assert.is_nil(source)
  return message
end

describe("a program of several templates", function()
  it("starts each on a new line, with its own holes", function()
    local library = "${T} twice_${T}(${T} x); // no line end"
    assert.equal(
      "int twice_int(int x); // no line end\nlong twice_long(long x); // no line end",
      core.assemble { { "a.cl", library, { T = "int" } }, { "a.cl", library, { T = "long" } } }
    )
  end)

  it("expands includes every time, with the same holes", function()
    local source = core.assemble {
      { "main.cl", '#include "a.cl"\n # include "b.cl" // again\nend', { n = "7" } },
      includes = { ["a.cl"] = 'a${n}\n#include "b.cl"', ["b.cl"] = "b${n}" },
    }
    assert.equal("a7 b7 b7 // again end", (source:gsub("%s+", " ")))
  end)

  it("leaves includes that are unknown or commented out", function()
    local text = '#include "other.h"\n/*\n#include "a.cl"\n*/ // #include "a.cl"\n#include <a.cl>'
    assert.equal(text, core.assemble { { "main.cl", text }, includes = { ["a.cl"] = "a" } })
  end)

  it("refuses a template that includes itself", function()
    local text = '\n#include "a.cl"'
    assert.matches(
      "^a.cl:2:1: #include is nested more than 16 deep",
      error_of { { "main.cl", text }, includes = { ["a.cl"] = text } }
    )
  end)

  it("places a fault in its own template, past values of any length", function()
    assert.equal(
      "b.cl:2:12: expected '}' but found ']': unclosed '{' opened at a.cl:1:10\n" .. "y; z ]\n     ^",
      error_of {
        { "a.cl", "void f() {\n" },
        { "main.cl", '\n\n#include "b.cl"', { body = "x;\ny;" } },
        includes = { ["b.cl"] = "\n ${body} z ]" },
      }
    )
  end)

  it("places a fault inside a value at its hole", function()
    assert.equal(
      "a.cl:2:3: unmatched ')' (in the value of ${load})\ny);\n ^",
      error_of { { "a.cl", "\n  ${load};", { load = "x;\ny)" } } }
    )
  end)
end)

describe("a build log", function()
  local function program(log)
    return {
      { "prelude.cl", "#define ONE 1\n${types}\n", { types = "typedef int a;\ntypedef int b;" } },
      { "main.cl", "kernel void f(global ${T} *out) {\n  out[i] = i + ONE;\n}", { T = "float" } },
      log = log,
    }
  end
  local explained = "main.cl:2:7: use of undeclared identifier 'i' (and 1 more like it)\n"
    .. "  out[i] = i + ONE;\n      ^"

  it("from this machine's driver comes down to the template's line", function()
    local built, log = core.compile(core.assemble(program()))
    assert.is_false(built)
    local message = error_of(program(log)) -- drivers differ in which of the two they report first
    assert.matches("^main.cl:2:%d+: use of undeclared identifier 'i' %(and 1 more like it%)\n  out%[i%]", message)
  end)

  local layouts = {
    PoCL = "error: /tmp/a.cl:5:%d <Spelling=/tmp/a.cl:1:2>: %s\nDevice cpu failed to build\n",
    NVIDIA = "<kernel>:5:%d: error: %s\n  out[i] = i; // error: quoted\n      ^\n",
    Oclgrind = "input.cl:1:1: warning: unused\ninput.cl:5:%d: error: %s\ninput.cl:1:2: note: here\n",
    Intel = "Compilation started\r\n1:5:%d: error: %s\r\nCompilation failed\r\n",
  }
  for driver, layout in pairs(layouts) do
    it("is read in the layout of " .. driver, function()
      local message = "use of undeclared identifier 'i'"
      local log = layout:format(7, message) .. layout:format(12, message)
      assert.equal(explained, error_of(program(log)))
    end)
  end

  it("gives no template line for an error outside the source", function()
    local log = "/usr/include/opencl-c.h:2:1: error: one\n<kernel>:99:1: error: two\nerror: three"
    assert.equal("one\ntwo\nthree", error_of(program(log)))
  end)

  it("is cut to its first eight distinct errors", function()
    local lines = {}
    for i = 1, 50 do
      lines[i] = "<kernel>:5:3: error: number " .. i
    end
    local explanation = error_of(program(table.concat(lines, "\n")))
    assert.equal(8, select(2, explanation:gsub("main.cl:2:3: number", "")))
    assert.matches("%(and 42 more errors%)$", explanation)
  end)

  it("in an unknown layout is passed on, within bounds", function()
    assert.equal("ptxas fatal : too much data", error_of(program "\nptxas fatal : too much data\n"))
    assert.equal("the driver gave no build log", error_of(program "\n"))
    assert.is_true(#error_of(program((("x"):rep(1000) .. "\n"):rep(1000))) < 4000)
  end)
end)
