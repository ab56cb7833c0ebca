-- Usage: lua5.4 examples/life.lua
-- Conway's Life on a torus, from the R-pentomino, with the rule as a Lua function on the device.
local ca = require "clarray"

local height, width, generations = 640, 640, 1103
local board = ca.zeros({ height, width }, { dtype = "uint8" })
local next_board = board:copy()
board[{ { 320, 322 }, { 320, 322 } }] = { { 0, 1, 1 }, { 1, 1, 0 }, { 0, 1, 0 } }

---@param i integer
---@param j integer
local function rule(i, j)
  local above, row, below = board[i > 1 and i - 1 or height], board[i], board[i < height and i + 1 or 1]
  local cell, left, right = row[j], j > 1 and j - 1 or width, j < width and j + 1 or 1
  local neighbours = above[left] + above[j] + above[right] + row[left] + row[right]
    + below[left] + below[j] + below[right]
  next_board[i][j] = neighbours == 3 or neighbours + cell == 3
end

-- Each call reads the two variables anew, so swapping them is enough.
for _ = 1, generations do
  ca.parallel({ height, width }, rule)
  board, next_board = next_board, board
end

for _, row in ipairs(board[{ { 301, 340 }, { 281, 358 } }]:totable()) do
  print((table.concat(row):gsub("0", " "):gsub("1", "#")))
end
print(("%d cells live after %d generations"):format(board:sum(), generations))
