-- Element-wise work and reductions.
local function expression(a, b)
  return ((a + b) / (a / b)) * ((a - b) / (a * b)) - ((b - a) * (b + a)) * ((b - a) / (b * a))
end

local function large(gpu)
  return gpu and 2 ^ 26 or 2 ^ 24
end

local function vector(data, gpu)
  return data.uniform(large(gpu))
end

local function matrix(data, gpu)
  return data.uniform { large(gpu) / 4096, 4096 }
end

return {
  {
    name = "expression", target = { gpu = 1.2, cpu = 5 }, tolerance = 1e-5, run = expression,
    inputs = function(data, gpu)
      return data.normal(large(gpu)), data.normal(large(gpu), "float32", 2)
    end,
  },
  {
    name = "expression 1000", target = { gpu = 2 }, tolerance = 1e-5, run = expression,
    inputs = function(data)
      return data.normal(1000), data.normal(1000, "float32", 2)
    end,
  },
  {
    name = "sum", target = { gpu = 0.9 }, tolerance = 1e-5, inputs = vector,
    run = function(x)
      return x:sum()
    end,
  },
  {
    name = "argmax", positions = true, inputs = vector,
    run = function(x)
      return x:argmax()
    end,
  },
  {
    name = "column means", tolerance = 1e-4, inputs = matrix,
    run = function(m)
      return m:mean { axis = 1 }
    end,
  },
  {
    name = "transposed copy", inputs = matrix,
    run = function(m)
      return m:transpose():copy()
    end,
  },
}
