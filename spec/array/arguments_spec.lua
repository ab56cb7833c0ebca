local ca = require "clarray"
local support = require "spec.support"
local same, fails = support.same, support.fails

describe("a list", function()
  it("with an option inside it is refused", function()
    local a = ca.ones { 1, 2 }
    for key, call in pairs {
      dtype = function() ca.zeros { 2, 2, dtype = "int8" } end,
      mean = function() ca.randn { 3, mean = 100 } end,
      axis = function() ca.concatenate { a, a, axis = 2 } end,
      axes = function() ca.stack { a, a, axes = 2 } end,
      descending = function() ca.lexsort { a, a, descending = true } end,
      step = function() return a[{ 1, step = 2 }] end,
    } do
      fails(("has the key '%s': options go in a table of their own"):format(key), call)
    end
    fails("has the key 'dtype'", function() ca.array { 1, 2, dtype = "int8" } end)
  end)

  it("with an entry that would be left out is refused", function()
    fails("has the key '0'", function() ca.array { [0] = 5, 1, 2 } end)
    fails("has the key '0'", function() ca.array { { [0] = 5, 1 }, { [0] = 6, 2 } } end)
    fails("has the key '3'", function() ca.zeros { 2, [3] = 4 } end)
  end)

  it("may come from table.pack, and elements may have fields beside them", function()
    assert.same({ 2, 3 }, ca.zeros(table.pack(2, 3)).shape)
    assert.same({ 0 }, ca.array(table.pack()).shape)
    same({ 1, 2 }, ca.array { 1, 2, unit = "m" })
  end)
end)

describe("a further argument", function()
  it("is refused where it would be ignored", function()
    local a = ca.ones { 1, 1 }
    for name, arguments in pairs {
      broadcast_to = { a, { 3, 1 }, 4 },
      clip = { a, 1, 2, 3 },
      item = { a, 1 },
      flip = { a, 1, 2 },
      squeeze = { a, 1, 2 },
      expand_dims = { a, 1, 2 },
      transpose = { a, 2, 1 },
      copy = { a, { dtype = "int8" } },
      flatten = { a, { axis = 1 } },
      astype = { a, "int8", { copy = false } },
      frames = { a, 1, 1, { axis = 1 } },
      to = { a, ca.device(), "int8" },
      fast_length = { 7, { real = true } },
      seed = { 1, { stream = 2 } },
    } do
      fails(name .. ": too many arguments", function() ca[name](table.unpack(arguments)) end)
    end
  end)
end)

describe("ca.tune", function()
  it("changes nothing if it refuses a setting", function()
    local before = ca.tune()
    -- The order in which a table is read varies, so several settings may come before the bad one.
    for bad = 1, 20 do
      fails("unknown setting", function()
        ca.tune { fuse = 0, wide_index = 1, group = 1, ["bad" .. bad] = 1 }
      end)
    end
    assert.same(before, ca.tune())
  end)
end)
