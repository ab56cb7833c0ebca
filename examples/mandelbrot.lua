-- Usage: lua5.4 examples/mandelbrot.lua
-- Draws the Mandelbrot set with a plain Lua function that runs on the device.
local ca = require "clarray"

local limit = 256

local escape_time = ca.vectorize(function(re, im)
  local x, y = 0.0, 0.0
  for step = 1, limit do
    x, y = x * x - y * y + re, 2 * x * y + im
    if x * x + y * y > 4 then
      return step
    end
  end
  return 0
end)

-- A row of real parts and a column of imaginary ones broadcast to the whole picture.
---@param width integer
---@param height integer
---@return clarray.Array
local function picture(width, height)
  local re = ca.linspace(-2, 0.5, width, { dtype = "float32" })
  local im = ca.linspace(1.25, -1.25, height, { dtype = "float32" })
  return escape_time(re, im:expand_dims(2))
end

local shades = { [0] = "@", " ", " ", " ", ".", ".", ":", ":", "-", "-", "=", "=", "+", "+", "*" }
for _, row in ipairs(picture(78, 33):minimum(#shades):totable()) do
  for column, steps in ipairs(row) do
    row[column] = shades[steps]
  end
  print(table.concat(row))
end

-- The function fuses with the comparison and the mean, so this picture is never stored.
print(("area after %d steps: %.3f"):format(limit, 2.5 ^ 2 * picture(1024, 1024):eq(0):mean()))
