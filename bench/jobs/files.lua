-- Loading files, and matrix products.
local ca = require "clarray"

-- The files are removed when the run's Lua state closes.
local made = setmetatable({}, {
  __gc = function(paths)
    for _, path in ipairs(paths) do
      os.remove(path)
    end
  end,
})

local function saved(extension, array)
  local stem = os.tmpname()
  local path = stem .. extension
  table.move({ stem, path }, 1, 2, #made + 1, made)
  assert(ca.save(path, array))
  return path
end

local function load(path)
  return (assert(ca.load(path)))
end

local function table_job(name, prepare)
  return {
    name = name, only = "cpu", target = { cpu = 2 }, run = load,
    inputs = function(data)
      return saved(".csv", prepare(data.normal({ 200000, 8 }, "float64") * 100))
    end,
  }
end

local function product_job(name, shapes)
  return {
    name = name, tolerance = 1e-3, run = ca.matmul,
    inputs = function(data, gpu)
      local left, right = shapes(gpu and 4096 or 1024)
      return data.normal(left), data.normal(right, "float32", 2)
    end,
  }
end

return {
  {
    name = "load npy 1 GiB", target = { gpu = 1, cpu = 1 }, run = load,
    inputs = function()
      return saved(".npy", ca.rand(2 ^ 28, { dtype = "float32" }))
    end,
  },
  table_job("load csv 17 digits", ca.copy),
  table_job("load csv 3 decimals", function(values)
    return (values * 1000):round() / 1000
  end),
  product_job("matmul", function(n)
    return { n, n }, { n, n }
  end),
  product_job("matmul stack of 32x32", function(n)
    return { n, 32, 32 }, { n, 32, 32 }
  end),
  product_job("matmul vector", function(n)
    return { 2 * n, 2 * n }, { 2 * n }
  end),
}
