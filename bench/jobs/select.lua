-- Selecting, scans and counting.
local ca = require "clarray"

local function large(gpu)
  return gpu and 2 ^ 26 or 2 ^ 24
end

local function vector(data, gpu)
  return data.normal(large(gpu))
end

local function above(threshold)
  return function(x)
    return x[x:gt(threshold)]
  end
end

return {
  { name = "x[x>0]", target = { gpu = 3, cpu = 2 }, inputs = vector, run = above(0) },
  { name = "x[x>3]", inputs = vector, run = above(3) },
  {
    name = "x[x>0] float64", run = above(0),
    inputs = function(data, gpu)
      return data.normal(large(gpu), "float64")
    end,
  },
  {
    name = "x[x>0] 1000", target = { gpu = 2 }, run = above(0),
    inputs = function(data)
      return data.normal(1000)
    end,
  },
  {
    name = "where", target = { gpu = 2, cpu = 1.5 }, positions = true, run = ca.where,
    inputs = function(data, gpu)
      return vector(data, gpu):gt(0):eval()
    end,
  },
  { name = "cumsum", tolerance = 1e-3, inputs = vector, run = ca.cumsum },
  {
    name = "bincount", run = ca.bincount,
    inputs = function(data, gpu)
      return (data.uniform(large(gpu)) * 1000):astype("int32"):eval()
    end,
  },
  {
    name = "histogram", tolerance = 1e-5, inputs = vector,
    run = function(x)
      return (x:histogram { bins = 256, range = { -4, 4 } })
    end,
  },
}
