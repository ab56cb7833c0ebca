-- Sorting, and selection by rank.
local ca = require "clarray"

local function large(gpu)
  return gpu and 2 ^ 26 or 2 ^ 24
end

local function normal(data, gpu)
  return data.normal(large(gpu))
end

local function sort(x)
  return x:sort()
end

local jobs = {
  { name = "sort", target = { gpu = 1.3, cpu = 1.2 }, inputs = normal, run = sort },
  { name = "argsort", target = { gpu = 1.3, cpu = 10 }, positions = true, inputs = normal, run = ca.argsort },
  {
    name = "rows of 1024", target = { gpu = 2.5 }, run = sort,
    inputs = function(data, gpu)
      return data.normal { large(gpu) / 1024, 1024 }
    end,
  },
  { name = "median", target = { gpu = 5, cpu = 5 }, tolerance = 1e-6, inputs = normal, run = ca.median },
  {
    name = "topk 100", target = { gpu = 5 }, inputs = normal,
    run = function(x)
      return (x:topk(100))
    end,
  },
  {
    name = "sort 1000", target = { gpu = 1.5 }, run = sort,
    inputs = function(data)
      return data.normal(1000)
    end,
  },
}

-- Keys on which a sort might fall off a cliff, made from normal ones.
for _, variant in ipairs {
  { "sorted", sort },
  { "reversed", function(x) return x:sort { descending = true } end },
  { "constant", function(x) return x * 0 + 1.1 end },
  { "few values", function(x) return (x * 2):floor() * 0.37 end },
  { "skewed", function(x) return (x * 8):exp() end },
  { "float64", function(x) return x:astype "float64" / 3 end },
  { "int64", function(x) return (x:astype "float64" / 3 * 2 ^ 61):astype "int64" end },
} do
  jobs[#jobs + 1] = {
    name = "sort " .. variant[1], run = sort,
    inputs = function(data, gpu)
      return variant[2](normal(data, gpu)):eval()
    end,
  }
end

return jobs
