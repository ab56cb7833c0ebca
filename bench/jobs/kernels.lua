-- Lua functions compiled for the device. Each is followed by the same kernel written in OpenCL C,
-- which it should match to within 1.2 times.
local ca = require "clarray"
local programs = require "kernels.programs"

local file = assert(io.open(assert(package.searchpath("kernels.twins", (package.path:gsub("%.lua", ".cl"))))))
local source = file:read "a"
file:close()

local function twin(name)
  return ca.kernel { name = name, source = source }
end

local float32 = { dtype = "float32" }
local escape_time = ca.vectorize(programs.escape_time)
local mandelbrot, attract, life = twin "mandelbrot", twin "attract", twin "life"

-- Results are written in place, so that clearing them is not timed.
local areas = {
  {
    name = "mandelbrot",
    inputs = function(_, gpu)
      local size = gpu and 4096 or 512
      return ca.linspace(-2, 0.5, size, float32):eval(), ca.linspace(-1.25, 1.25, size, float32):eval(),
        ca.zeros({ size, size }, { dtype = "int64" }):eval()
    end,
    lua = function(re, im)
      return escape_time(re, im:expand_dims(2))
    end,
    opencl = function(re, im, steps)
      mandelbrot:run({ global = { #re, #im } }, re, im, steps, 256)
      return steps
    end,
  },
  {
    name = "nbody",
    inputs = function(data, gpu)
      local count = gpu and 65536 or 2048
      return data.normal { count, 3 }, data.uniform { count }, ca.zeros({ count, 3 }, float32):eval()
    end,
    lua = function(position, mass, pull)
      ca.parallel(#position, programs.attract(position, mass, pull))
      return pull
    end,
    opencl = function(position, mass, pull)
      attract:run({ global = #position }, position, mass, pull, #position, 0.01)
      return pull
    end,
  },
  {
    name = "life",
    inputs = function(data, gpu)
      local size = gpu and 8192 or 2048
      local board = data.uniform({ size, size }):lt(0.5):astype("uint8"):eval()
      return board, board:copy():eval()
    end,
    lua = function(board, next_board)
      ca.parallel(board.shape, programs.life(board, next_board))
      return next_board
    end,
    opencl = function(board, next_board)
      life:run({ global = { board.shape[2], #board } }, board, next_board, #board, board.shape[2])
      return next_board
    end,
  },
}

local jobs = {}
for _, area in ipairs(areas) do
  for _, form in ipairs { { "", area.lua, area.opencl }, { " in OpenCL C", area.opencl, area.lua } } do
    jobs[#jobs + 1] = {
      name = area.name .. form[1], inputs = area.inputs, run = form[2],
      check = function(result, ...)
        return ca.equal(result:copy(), form[3](...))
      end,
    }
  end
end

local function by_size(x, y)
  return math.abs(x) < math.abs(y)
end

jobs[#jobs + 1] = {
  name = "sort with less",
  inputs = function(data, gpu)
    return data.normal { gpu and 1 << 24 or 1 << 20 }
  end,
  run = function(x)
    return x:sort { less = by_size }
  end,
  check = function(sorted, x)
    return ca.equal(sorted, x[x:abs():argsort()])
  end,
}

return jobs
