-- Usage: LUA bench/kernels/interpret.lua JOB SIZE
-- Prints the least milliseconds that a program takes on Lua tables. It runs in LuaJIT too.
local programs = dofile((arg[0]:gsub("interpret", "programs")))
local size = tonumber(arg[2])

local function list(count, fn)
  local values = {}
  for i = 1, count do
    values[i] = fn(i)
  end
  return values
end

local function matrix(height, width, fn)
  return list(height, function()
    return list(width, fn)
  end)
end

local function noise()
  return math.random()
end

local function coin()
  return math.random(0, 1)
end

-- Each returns the body of a loop, and the loop's width.
local jobs = {}

function jobs.mandelbrot()
  local steps, pitch = matrix(size, size, coin), 2.5 / (size - 1)
  return function(i, j)
    steps[i][j] = programs.escape_time((j - 1) * pitch - 2, (i - 1) * pitch - 1.25)
  end, size
end

function jobs.nbody()
  return programs.attract(matrix(size, 3, noise), list(size, noise), matrix(size, 3, noise)), 1
end

function jobs.life()
  return programs.life(matrix(size, size, coin), matrix(size, size, coin)), size
end

local body, width = jobs[arg[1]]()
local least, started = math.huge, os.clock()
repeat
  local before = os.clock()
  for i = 1, size do
    for j = 1, width do
      body(i, j)
    end
  end
  least = math.min(least, os.clock() - before)
until os.clock() - started > 0.5
print(1000 * least)
