local ca = require "clarray"
local support = require "spec.support"
local library = require "spec.prompt.library"
local catalogue = library.catalogue

describe("the catalogue", function()
  it("has an entry for every public function", function()
    local missing = {}
    for _, name in ipairs(library.public_names()) do
      missing[#missing + 1] = not catalogue.by_name[name] and name or nil
    end
    assert.same({}, missing)
  end)

  it("is what docs/reference.md says; `make reference` writes that", function()
    assert.is_true(require "spec.prompt.reference" == require("spec.support.folder").read "docs/reference.md")
  end)

  it("describes each entry once, under a known topic", function()
    local filed = {}
    for _, topic in ipairs(catalogue.topics) do
      for _, entry in ipairs(topic.entries) do
        assert.is_nil(filed[entry.name], entry.name)
        filed[entry.name] = true
      end
    end
    for _, entry in ipairs(catalogue.entries) do
      assert(filed[entry.name], entry.name .. " has no '-- Topic:' line above it")
      assert(entry.description:find "%.$", entry.name .. " has no description")
    end
  end)
end)

describe("help", function()
  local function holds(text, part)
    assert(text:find(part, 1, true), ("expected '%s' in:\n%s"):format(part, text))
  end

  it("gives a signature, options and an example, for a function or its name", function()
    local text = ca.help(ca.std)
    holds(text, "ca.std(array, {axis, keepdims, ddof})\n")
    holds(text, "> ca.std { 1, 5 }\n  2\n")
    assert.equal(text, ca.help "std")
    assert.equal(text, ca.help "ca.std")
    holds(ca.help(ca.pad), '"constant" | "edge"')
  end)

  it("answers for every entry, as the files on disk have it", function()
    for _, entry in ipairs(catalogue.entries) do
      holds(ca.help(entry.name), entry.signature)
    end
  end)

  it("lists everything, a topic, or what mentions a word", function()
    holds(ca.help(), " linspace ")
    holds(ca.help "reductions", "ca.argmax(a, {axis, keepdims})")
    holds(ca.help "Deviation", "ca.std(")
    holds(ca.help "%(zebra", "Nothing mentions '%(zebra'")
  end)

  it("describes an array without computing it", function()
    local growth = support.counted(function()
      holds((ca.ones({ 2, 3 }, { dtype = "int8" }) + 1):help(), "int8 with shape {2, 3}")
    end)
    assert.equal(0, growth.launches)
  end)

  it("lists the methods of a generator or a complex number", function()
    holds(ca.help(ca.random.generator(1)), "rng:normal(")
    holds(ca.help(ca.complex(1, 2)), "z:angle()")
    holds(ca.help(ca.complex(1, 2).conj), "z:conj()")
  end)

  it("refuses what is not the library's", function()
    support.fails("help: there is no entry for this function", function()
      ca.help(print)
    end)
  end)
end)
