local ca = require "clarray"
local support = require "spec.support"
local reference = require "spec.matmul.reference"
local check, fails, same = reference.check, support.fails, support.same

describe("matmul", function()
  local m = { { 1, 2, 3 }, { 4, 5, 6 } }

  it("multiplies matrices of sizes around its blocks", function()
    support.in_both_shapes(function()
      for _, size in ipairs { { 2, 1, 2 }, { 9, 7, 33 }, { 16, 5, 64 }, { 67, 40, 35 } } do
        check({ size[1], size[2] }, { size[2], size[3] }, { size[1], size[3] }, "float32")
      end
    end)
  end)

  it("has the same result in the large blocks of a busy GPU", function()
    support.tuned({ cpu_shaped = false, compute_units = 1 }, function()
      check({ 203, 3 }, { 3, 190 }, { 203, 190 }, "float32")
    end)
  end)

  it("has the same result in each of a GPU's tiles, aligned or not, and with the depth in pieces", function()
    local sizes = {
      { 250, 17, 255 }, { 256, 20, 252 }, { 250, 33, 61 }, { 63, 20, 64 }, { 31, 45, 29 }, { 120, 70, 16 },
      { 16, 36, 121 }, { 33, 1001, 20 }, { 64, 2000, 9 },
    }
    support.tuned({ cpu_shaped = false, compute_units = 2 }, function()
      for at, size in ipairs(sizes) do
        local dtype = support.real_dtypes[at % 3 == 0 and #support.real_dtypes or 1]
        check({ size[1], size[2] }, { size[2], size[3] }, { size[1], size[3] }, dtype)
      end
      check({ 3, 17, 900 }, { 3, 900, 10 }, { 3, 17, 10 }, "float32")
      check({ 17, 20 }, { 3, 20, 12 }, { 3, 17, 12 }, "float32")
    end)
  end)

  it("keeps a NaN to its own row and column in a GPU's tiles", function()
    support.tuned({ cpu_shaped = false }, function()
      local a, b = ca.ones({ 17, 19 }, { dtype = "float32" }), ca.ones({ 19, 9 }, { dtype = "float32" })
      a[{ 2, 1 }], b[{ 19, 9 }] = 0 / 0, 0 / 0
      same(support.list(17, function(row)
        return support.list(9, function(column) return (row == 2 or column == 9) and 0 / 0 or 19 end)
      end), a:matmul(b))
    end)
  end)

  it("has the same result where a CPU packs the right factor", function()
    support.tuned({ cpu_shaped = true }, function()
      check({ 2, 257, 65 }, { 2, 65, 64 }, { 2, 257, 64 }, "float32")
    end)
  end)

  it("multiplies a large matrix and a vector, either way round", function()
    support.tuned({ cpu_shaped = true }, function()
      check({ 259, 257 }, { 257, 1 }, { 259, 1 }, "float32")
      check({ 2, 130, 272 }, { 272, 1 }, { 2, 130, 1 }, "float32")
      check({ 1, 259 }, { 259, 257 }, { 1, 257 }, "float32")
      local ones, rows = ca.full(257, 1, { dtype = "float32" }), ca.range(1, 8200, { dtype = "float32" })
      local matrix = (rows:expand_dims(2) * ones):eval()
      matrix[{ 2, 1 }] = 0 / 0 -- just past the end of the first row
      local expected = support.list(8200, function(i) return i == 2 and 0 / 0 or 257 * i end)
      same(expected, ones:matmul(matrix:transpose()))
      same(expected, matrix:transpose():copy():eval():transpose():matmul(ones))
      local stack = matrix:reshape({ 2, 4100, 257 }):transpose({ 1, 3, 2 }):copy():eval():transpose { 1, 3, 2 }
      same(expected, stack:matmul(ones):flatten())
    end)
  end)

  it("multiplies a matrix of short rows and a vector, either way round", function()
    support.tuned({ cpu_shaped = true }, function()
      for _, width in ipairs { 2, 3, 5, 8, 13, 16, 17 } do
        local height = 66001 // width + 1
        check({ height, width }, { width, 1 }, { height, 1 }, "float32")
        check({ 1, height }, { height, width }, { 1, width }, "float32")
      end
      check({ 1, 8201 }, { 8201, 270 }, { 1, 270 }, support.real_dtypes[#support.real_dtypes])
      local matrix = ca.ones({ 30000, 3 }, { dtype = "float32" }):eval()
      matrix[{ 2, 1 }] = 0 / 0 -- in the idle lane of the first row
      local sums = matrix:matmul(ca.array({ 1, 2, 3 }, { dtype = "float32" }))
      same({ 6, 0 / 0, 6, 6 }, sums[{ { 1, 4 } }])
    end)
  end)

  it("broadcasts stacks", function()
    check({ 3, 2, 4 }, { 3, 4, 5 }, { 3, 2, 5 }, "float32")
    check({ 3, 2, 4 }, { 4, 5 }, { 3, 2, 5 }, "float32")
    check({ 2, 4 }, { 3, 4, 5 }, { 3, 2, 5 }, "float32")
    check({ 2, 1, 2, 4 }, { 3, 4, 5 }, { 2, 3, 2, 5 }, "float32")
    check({ 3, 2, 4 }, { 3, 4, 1 }, { 3, 2, 1 }, "float32")
    check({ 2, 5000 }, { 5000, 3 }, { 2, 3 }, "float32")
  end)

  it("drops the axis of a vector", function()
    same({ 14, 32 }, ca.matmul(m, { 1, 2, 3 }))
    same({ { 9, 12, 15 } }, ca.matmul({ 1, 2 }, { m }))
    assert.equal(11, ca.matmul({ 1, 2 }, { 3, 4 }))
  end)

  it("promotes, wraps integers, and is logical on bool", function()
    local small = ca.array({ { 100, 100 }, { 1, 0 } }, { dtype = "int8" })
    same({ { 116, 16 }, { 100, 100 } }, small:matmul(small))
    assert.equal("float32", small:matmul(small:astype "float32").dtype)
    same({ { (1 << 60) + 1, 0 }, { 1, 0 } }, ca.matmul({ { 1 << 60, 1 }, { 0, 1 } }, { { 1, 0 }, { 1, 0 } }))
    local truths = { { true, true }, { false, false } }
    same({ { true, false }, { false, false } }, ca.matmul(truths, { { true, false }, { true, false } }))
  end)

  it("multiplies complex numbers without conjugating", function()
    local i = { re = 0, im = 1 }
    local z = ca.array({ { i, 2 }, { 0, i } }, { dtype = support.complex_dtypes[#support.complex_dtypes] })
    same({ { -1, { re = 0, im = 4 } }, { 0, -1 } }, z:matmul(z))
  end)

  it("takes views, and runs what follows in its own kernel", function()
    local a = ca.array(m)
    same({ { 17, 22, 27 }, { 22, 29, 36 }, { 27, 36, 45 } }, a:transpose():matmul(a))
    local b = ca.array { { 1, 0 }, { 0, 1 }, { 1, 1 } }
    local growth = support.counted(function() same({ { 5, 6 }, { 11, 12 } }, a:matmul(b) + 1) end)
    assert.equal(1, growth.launches)
  end)

  it("has empty factors", function()
    same({ { 0, 0 } }, ca.matmul(ca.zeros { 1, 0 }, ca.zeros { 0, 2 }))
    assert.same({ 0, 2, 4 }, ca.matmul(ca.zeros { 0, 2, 3 }, ca.zeros { 3, 4 }).shape)
  end)

  it("raises an error for misuse", function()
    fails("matmul: shapes {2, 3} and {2, 3} do not match", function() ca.matmul(m, m) end)
    fails("do not broadcast", function() ca.matmul(ca.zeros { 2, 1, 1 }, ca.zeros { 3, 1, 1 }) end)
    fails("use * for a scalar", function() ca.matmul(m, 2) end)
    fails("CLBlast multiplies floats, not int64", function() ca.matmul(m, { 1, 2, 3 }, { engine = "clblast" }) end)
  end)
end)
