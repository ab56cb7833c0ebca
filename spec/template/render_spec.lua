local ca = require "clarray"
local support = require "spec.support"
local render = ca.template.render

local function refuses(text, source, params)
  support.fails(text, function() render(source, params) end)
end

describe("template.render", function()
  it("fills every hole, and ignores parameters that have none", function()
    assert.equal(
      "float4 a; float b[-3]; 1 0",
      render(
        "${T}${width} a; ${T} b[${n_1}]; ${yes} ${no}",
        { T = "float", width = 4, n_1 = -3, yes = true, no = false, unused = "" }
      )
    )
  end)

  it("leaves everything that is not a hole", function()
    local source = '$ $a ${} ${1} ${a b} $\0 %d \\\n#include "x.cl" ${a'
    assert.equal(source, render(source))
    assert.equal("", render("", {}))
  end)

  it("never looks for holes in a value", function()
    assert.equal("${b} %1 $x", render("${a} $${b}", { a = "${b} %1", b = "x" }))
  end)

  it("does not join a negative number to a minus sign", function()
    assert.equal("x- -1 x- -0x1p-1f i--", render("x-${a} x-${b}f i-${c}", { a = -1, b = -0.5, c = "-" }))
    assert.equal("x- -(1.0f / 0)", render("x-${a}", { a = -math.huge }))
  end)

  it("writes a list as elements, and a list of lists as rows", function()
    assert.equal("{1, 0x1p-1, x}", render("{${t}}", { t = { 1, 0.5, "x" } }))
    assert.equal("{{1, 2}, {3, 4}}", render("{${t}}", { t = { { 1, 2 }, { 3, 4 } } }))
  end)

  it("gives a list that validate checks against the declared count", function()
    local source = "constant int t[${n}] = {${t}};"
    assert.is_true(ca.template.validate(render(source, { n = 2, t = { 5, 6 } })))
    local _, message = ca.template.validate(render(source, { n = 3, t = { 5, 6 } }))
    assert.matches("expected 3 elements, found 2", message)
  end)

  it("names an unfilled hole and its place, at the caller's line", function()
    local _, message = pcall(function() render("a\n  ${T} x;", { t = "int" }) end)
    assert.matches("^[^:]*render_spec.lua:%d+: render: source:2:3: unfilled hole %${T}\n", message)
    assert.matches("\n  %${T} x;\n  %^$", message)
  end)

  it("refuses a list that would lose or gain elements", function()
    refuses("parameter 't' is an empty list", "${t}", { t = {} })
    refuses("parameter 't' has no element 2", "${t}", { t = { [1] = 1, [3] = 3 } })
    refuses("parameter 't' has no element 2", "${t}", { t = { 1, n = 1 } })
    refuses("parameter 't' has an empty string", "${t}", { t = { "a", " " } })
    local cycle = {}
    cycle[1] = cycle
    refuses("parameter 't' is nested more than 8 deep", "${t}", { t = cycle })
  end)

  it("refuses parameters that can't be source", function()
    refuses("parameter 'f' holds a function", "${f}", { f = print })
    refuses("parameter 's' holds a zero byte", "${s}", { s = "a\0b" })
    refuses("parameter names must be strings", "", { "float" })
    refuses("table", "", "float")
    refuses("string", nil, {})
  end)

  it("stops at the limit on a source's size", function()
    refuses("limit of 16777216 bytes", ("${a}"):rep(1e5), { a = ("x"):rep(1e6) })
    local shared = { 1 }
    for _ = 1, 7 do
      shared = { table.unpack(setmetatable({}, { __index = function() return shared end }), 1, 99) }
    end
    refuses("limit of 16777216 bytes", "${t}", { t = shared })
  end)
end)
