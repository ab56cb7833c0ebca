-- The programs of examples/, for clarray to compile and for Lua and LuaJIT to run as they are.
local programs = {}

local LIMIT, SOFTENING = 256, 0.01

function programs.escape_time(re, im)
  local x, y = 0.0, 0.0
  for step = 1, LIMIT do
    x, y = x * x - y * y + re, 2 * x * y + im
    if x * x + y * y > 4 then
      return step
    end
  end
  return 0
end

function programs.attract(position, mass, pull)
  return function(i)
    local x, y, z = position[i][1], position[i][2], position[i][3]
    local ax, ay, az = 0.0, 0.0, 0.0
    for j = 1, #position do
      local other = position[j]
      local dx, dy, dz = other[1] - x, other[2] - y, other[3] - z
      local nearness = 1 / math.sqrt(dx * dx + dy * dy + dz * dz + SOFTENING)
      local strength = mass[j] * nearness * nearness * nearness
      ax, ay, az = ax + strength * dx, ay + strength * dy, az + strength * dz
    end
    pull[i][1], pull[i][2], pull[i][3] = ax, ay, az
  end
end

function programs.life(board, next_board)
  local height, width = #board, #board[1]
  return function(i, j)
    local above, row, below = board[i > 1 and i - 1 or height], board[i], board[i < height and i + 1 or 1]
    local cell, left, right = row[j], j > 1 and j - 1 or width, j < width and j + 1 or 1
    local neighbours = above[left] + above[j] + above[right] + row[left] + row[right]
      + below[left] + below[j] + below[right]
    next_board[i][j] = (neighbours == 3 or neighbours + cell == 3) and 1 or 0
  end
end

return programs
