local ca = require "clarray"
local support = require "spec.support"
local nested = require "spec.support.nested"
local same, fails = support.same, support.fails

local function matrix()
  return ca.array { { 1, 2, 3 }, { 4, 5, 6 } }
end

describe("indexing by numbers and ranges", function()
  it("counts from 1, or back from the end", function()
    local m = matrix()
    assert.same({ 6, 4, 2 }, { m[2][3], m[-1][-3], m[{ 1, 2.0 }] })
    same({ 2, 5 }, m[{ {}, 2 }])
    same({ { 3, 1 } }, m[{ { 1, 1 }, { -1, 1, -2 } }])
    same({ 5, 6 }, m[{ 2, { 2 } }])
    same({ 6, 5, 4 }, m[{ 2, { nil, nil, -1 } }])
    assert.same({ 0, 3 }, m[{ { 3, 2 } }].shape)
    assert.same({ 2, 0 }, m[{ {}, { 1, 0 } }].shape)
    assert.same({ 0 }, ca.zeros(0)[{ { 1, -1 } }].shape)
  end)

  it("lets ipairs stop", function()
    local seen = {}
    for i, row in ipairs(matrix()) do
      seen[i] = { table.unpack(row) }
    end
    assert.same({ { 1, 2, 3 }, { 4, 5, 6 } }, seen)
  end)

  it("refuses what is out of range", function()
    local m = matrix()
    fails("index: 4 is out of range for axis 1 of shape {2, 3}", function() return m[4] end)
    fails("indices start at 1", function() return m[0] end)
    fails("-3 is out of range", function() return m[-3] end)
    fails("4 is out of range for axis 2", function() return m[{ 1, 4 }] end)
    fails("4 is out of range for axis 2", function() return m[{ 1, { 2, 4 } }] end)
    fails("assign: 3 is out of range", function() m[3] = 1 end)
    fails("no axis 3", function() return m[{ 1, 1, 1 }] end)
    fails("not 1.5", function() return m[1.5] end)
    fails("step must not be 0", function() return m[{ { 1, 2, 0 } }] end)
    fails("shape {2} does not broadcast to {3}", function() m[1] = { 1, 2 } end)
    fails("complex values do not fit", function() m[1] = ca.complex(m[2], 1) end)
    fails("not the string 'shape'", function() m.shape = { 6 } end)
    same({ { 1, 2, 3 }, { 4, 5, 6 } }, m)
  end)

  it("assigns through views, with broadcasting and casting", function()
    local m = matrix()
    m[2][3] = 7
    m:transpose()[1] = { 8, 9 }
    m[{ {}, 2 }] = 0.9
    same({ { 8, 0, 3 }, { 9, 0, 7 } }, m)
    m[{}] = ca.array { { -1.5 }, { 2.5 } }
    same({ { -1, -1, -1 }, { 2, 2, 2 } }, m)
  end)

  it("assigns from an overlapping source as if from a copy", function()
    for _, length in ipairs { 7, 300000 } do
      local a = ca.range(1, length):eval()
      a[{ { 2, -1 } }] = a[{ { 1, -2 } }]
      assert.is_true(ca.equal(a[{ { 2, -1 } }], ca.range(1, length - 1)))
      a[{ { 1, 4 } }] = a[{ { 4, 1, -1 } }]
      same({ 3, 2, 1, 1, 4 }, a[{ { 1, 5 } }])
    end
  end)

  it("agrees with nested tables on random views, read and written", function()
    math.randomseed(11)
    support.in_both_shapes(function()
      for _ = 1, 25 do
        local shape = { math.random(4), math.random(5), math.random(40) }
        local values = nested.random(shape, 1, 99)
        local array, ranges, lengths = ca.array(values), {}, {}
        for axis, length in ipairs(shape) do
          local first, last = math.random(length), math.random(length)
          ranges[axis] = { first, last, math.random(2) * (last < first and -1 or 1) }
          lengths[axis] = (last - first) // ranges[axis][3] + 1
        end
        local expected = nested.build(lengths, function(at)
          for axis, range in ipairs(ranges) do
            at[axis] = range[1] + (at[axis] - 1) * range[3]
          end
          local row = values[at[1]][at[2]]
          row[at[3]] = -row[at[3]]
          return -row[at[3]]
        end)
        same(expected, array[ranges])
        array[ranges] = ca.array(expected):negative():eval()
        same(values, array)
      end
    end)
  end)
end)

describe("reshaping", function()
  it("shares storage where the layout allows, and copies otherwise", function()
    local m = matrix()
    m:reshape { 3, -1 }[{ 2, 2 }] = 0
    m[{ {}, { 1, 3, 2 } }]:reshape { 2, 1, 2 }[{ 1, 1, 2 }] = -3
    local copied, flat = m:transpose():reshape(6), m:flatten()
    copied[1], flat[1] = 9, 9
    same({ { 1, 2, -3 }, { 0, 5, 6 } }, m)
    same({ 9, 0, 2, 5, -3, 6 }, copied)
    fails("the 6 elements of shape {2, 3} do not fill shape {4, -1}", function() m:reshape { 4, -1 } end)
    fails("only one length", function() m:reshape { -1, -1 } end)
    fails("in one table", function() m:reshape(3, 2) end)
  end)

  it("transposes small and large arrays", function()
    support.in_both_shapes(function()
      for _, shape in ipairs { { 2, 3, 4 }, { 131, 3, 70 }, { 128, 2, 64 } } do
        local values = nested.random(shape, 1, 99)
        same(nested.build({ shape[3], shape[2], shape[1] }, function(at)
          return values[at[3]][at[2]][at[1]]
        end), ca.transpose(values))
      end
    end)
    assert.same({ 4, 2, 3 }, ca.zeros { 2, 3, 4 }:transpose { -1, 1, 2 }.shape)
    fails("axis 1 is given twice", function() matrix():transpose { 1, 1 } end)
    fails("needs a list of 2 axes", function() matrix():transpose { 1 } end)
  end)

  it("adds, drops and reverses axes", function()
    local m = matrix()
    assert.same({ 2, 1, 3 }, m:expand_dims(2).shape)
    assert.same({ 2, 3, 1 }, m:expand_dims { axis = -1 }.shape)
    assert.same({ 2 }, ca.zeros { 1, 2, 1 }:squeeze().shape)
    assert.same({ 1, 2 }, ca.zeros { 1, 2, 1 }:squeeze { axis = 3 }.shape)
    same({ { 6, 5, 4 }, { 3, 2, 1 } }, m:flip())
    same({ { 4, 5, 6 }, { 1, 2, 3 } }, m:flip { axis = 1 })
    fails("axis 1 of shape {2, 3} does not have length 1", function() m:squeeze(1) end)
    fails("flip: axis 3 is out of range for shape {2, 3}", function() m:flip(3) end)
  end)

  it("broadcasts to a read-only view", function()
    local wide = ca.broadcast_to({ 1, 2 }, { 2, 2 })
    same({ { 1, 2 }, { 1, 2 } }, wide)
    fails("read-only", function() wide[1] = 0 end)
    fails("does not broadcast", function() wide:broadcast_to { 2, 3 } end)
  end)
end)

describe("joining and repeating", function()
  it("concatenates and stacks, with promotion", function()
    local m = matrix()
    same({ { 1, 2, 3, 0.5 }, { 4, 5, 6, 1.5 } }, ca.concatenate({ m, { { 0.5 }, { 1.5 } } }, { axis = -1 }))
    same({ 1, 2, 3 }, ca.concatenate { ca.range(1, 0), m[1] })
    same({ { 1, 4 }, { 2, 5 }, { 3, 6 } }, ca.stack({ m[1], m[2] }, { axis = 2 }))
    fails("shapes {2, 3} and {3} must match except along axis 1", function() ca.concatenate { m, m[1] } end)
    fails("stack: shapes {2, 3} and {3} must be equal", function() ca.stack { m, m[1] } end)
    fails("one or more", function() ca.concatenate {} end)
  end)

  it("rolls and tiles into new arrays", function()
    local m = matrix()
    same({ { 6, 1, 2 }, { 3, 4, 5 } }, m:roll(1))
    same({ { 5, 6, 4 }, { 2, 3, 1 } }, m:roll({ 1, -4 }, { axis = { 1, 2 } }))
    same({ { 1, 2, 3, 1, 2, 3 }, { 4, 5, 6, 4, 5, 6 } }, m:tile(2))
    same({ { 1, 2 }, { 1, 2 } }, ca.tile({ 1, 2 }, { 2, 1 }))
    for _, unchanged in ipairs { m:roll(0), m:tile(1), m:pad(0), m:diff { n = 0 } } do
      unchanged[1][1] = 0
    end
    assert.equal(1, m[1][1])
    assert.same({ 0, 2 }, ca.zeros { 0, 2 }:roll(3).shape)
  end)

  it("pads as NumPy does", function()
    same({ { 9, 9, 9 }, { 1, 9, 9 } }, ca.pad({ { 1 } }, { { 1, 0 }, { 0, 2 } }, { value = 9 }))
    for mode, expected in pairs {
      constant = { 0, 0, 0, 0, 1, 2, 3, 0, 0 },
      edge = { 1, 1, 1, 1, 1, 2, 3, 3, 3 },
      reflect = { 1, 2, 3, 2, 1, 2, 3, 2, 1 },
      symmetric = { 3, 3, 2, 1, 1, 2, 3, 3, 2 },
      wrap = { 3, 1, 2, 3, 1, 2, 3, 1, 2 },
    } do
      same(expected, ca.pad({ 1, 2, 3 }, { 4, 2 }, { mode = mode }), 0, mode)
    end
    for mode, expected in pairs {
      reflect = { { 6, 5, 4, 5, 6, 5 }, { 3, 2, 1, 2, 3, 2 }, { 6, 5, 4, 5, 6, 5 } },
      symmetric = { { 2, 1, 1, 2, 3, 3 }, { 2, 1, 1, 2, 3, 3 }, { 5, 4, 4, 5, 6, 6 } },
      wrap = { { 5, 6, 4, 5, 6, 4 }, { 2, 3, 1, 2, 3, 1 }, { 5, 6, 4, 5, 6, 4 } },
    } do
      same(expected, matrix():pad({ { 1, 0 }, { 2, 1 } }, { mode = mode }), 0, mode)
    end
    same({ 7, 7, 7 }, ca.pad({ 7 }, { 0, 2 }, { mode = "reflect" }))
    fails("pad: widths", function() ca.pad({ 1 }, -1) end)
    fails("pad: mode must be one of constant", function() ca.pad({ 1 }, 1, { mode = "mirror" }) end)
  end)

  it("takes differences", function()
    same({ 2, 2 }, ca.diff({ 1, 4, 9, 16 }, { n = 2 }))
    same({ { 3, 3, 3 } }, matrix():diff { axis = 1 })
    same({ true, false }, ca.diff { true, false, false })
    same({}, ca.diff({ 1, 2 }, { n = 5 }))
  end)
end)
