local ca = require "clarray"
local support = require "spec.support"
local same, fails, list = support.same, support.fails, support.list

describe("ca.parallel", function()
  it("runs the body once for each index, and builds once for all lengths", function()
    local function squares(n)
      local a = ca.zeros(n + 1, { dtype = "int32" }):eval()
      ca.parallel(n, function(i)
        a[i] = a[i] + i * i
      end)
      same(list(n + 1, function(i)
        return i <= n and i * i or 0
      end), a)
    end
    support.in_both_shapes(function()
      squares(5)
      assert.equal(0, support.counted(function()
        squares(40000)
        squares(0)
      end).programs)
    end)
  end)

  it("indexes matrices, rows and views, over several axes", function()
    local a, b = ca.array { { 1, 2, 3 }, { 4, 5, 6 } }, ca.array({ { 1, 0, 2 }, { 0, 1, 3 } }):transpose()
    local function dot(row, j)
      local sum = 0
      for k = 1, #row do
        sum = sum + row[k] * b[k][j]
      end
      return sum
    end
    support.in_both_shapes(function()
      local whole = ca.zeros { 3, 2 }
      local product = whole[{ { 3, 2, -1 } }]
      ca.parallel(product.shape, function(i, j)
        product[i][j] = dot(a[i], j) + a.shape[2] / a.size
      end)
      same({ { 0, 0 }, { 16.5, 23.5 }, { 7.5, 11.5 } }, whole)
    end)
    local cube = ca.zeros({ 2, 3, 2 }, { dtype = "int64" })
    ca.parallel(cube.shape, function(i, j, k)
      cube[i][j][k] = (i - 1) * 6 + (j - 1) * 2 + k
    end)
    same(ca.range(1, 12):totable(), cube:flatten())
  end)

  it("reads pending arrays, and leaves earlier expressions their old values", function()
    local a = ca.array { 1, 2, 3 }
    local doubled, alias = a * 2, a[{ {} }]
    local before = a + 1
    ca.parallel(3, function(i)
      a[i] = doubled[-i]
      a[i] = alias[i] + 1
    end)
    same({ { 7, 5, 3 }, { 2, 3, 4 } }, { a:totable(), before:totable() })
  end)

  it("stores as the host does, in every dtype", function()
    local arrays, lines = {}, {}
    for _, dtype in ipairs(support.dtypes) do
      if not dtype:find "complex" then
        arrays[dtype] = ca.array({ 1, 0, 0, 0 }, { dtype = dtype })
        lines[#lines + 1] = ("A[2], A[3], A[4] = A[1], 100.75, i > 1"):gsub("A", dtype)
      end
    end
    ca.parallel(1, load("return function(i) " .. table.concat(lines, " ") .. " end", "=all", "t", arrays)())
    for dtype, array in pairs(arrays) do
      same(dtype == "bool" and { true, true, true, false } or { 1, 1, dtype:find "float" and 100.75 or 100, 0 }, array)
    end
  end)

  it("raises a bad access at its line, and writes nothing out of bounds", function()
    local whole, shift, value = ca.zeros(6, { dtype = "uint8" }), 0, 1
    local part, line = whole[{ { 2, 5 } }], debug.getinfo(1, "l").currentline + 3
    local function run()
      ca.parallel(4, function(i)
        part[i + shift] = value
      end)
    end
    support.in_both_shapes(function()
      shift = 1
      fails(line .. ": an index is out of range for 'part': 5, with length 4 (at position 4)", run)
      shift = -1
      fails("'part': 0, with length 4 (at position 1)", run)
      shift = math.mininteger
      fails("out of range for 'part'", run)
      shift = 0
      run()
    end)
    for _, too_much in ipairs { 256, -1, 256.0, 0 / 0 } do
      value = too_much
      fails("a value does not fit in 'part', which is uint8", run)
    end
    same({ 0, 1, 1, 1, 1, 0 }, whole)
    part = whole:broadcast_to { 2, 6 }[{ {}, 1 }]
    fails("read-only", run)
    part:free()
    fails("was freed", run)
  end)

  it("raises for a step of zero and for a fraction as an index", function()
    local a, step = ca.zeros(2), 0.0
    local function run()
      ca.parallel(1, function()
        for k = 1, 2, step do
          a[k] = k
        end
      end)
    end
    fails("'for' step is zero", run)
    step = 0.5
    fails("attempt to index an array with a number that has no integer representation", run)
    step = 1.0
    run()
    same({ 1, 2 }, a)
  end)

  it("checks its arguments", function()
    local m = ca.zeros { 2, 2 }
    for message, call in pairs {
      ["the body must be a function, not nil"] = { 3 },
      ["has a negative length"] = { -1, print },
      ["one to three axes"] = { { 1, 1, 1, 1 }, print },
      ["can't assign to a whole row of 'm'"] = {
        2,
        function(i)
          m[i] = 0
        end,
      },
    } do
      fails(message, function()
        ca.parallel(table.unpack(call))
      end)
    end
  end)
end)
