-- Usage: lua5.4 bench/wide/publish.lua LOG...
-- Rewrites the results in docs/ratios.md from outputs of `make bench-wide`. Each device gets its own
-- columns, and one device's run may be split over several outputs. A device with none keeps its figures.
local folder = (arg[0]:match "^(.*)/" or ".") .. "/.."
package.path = folder .. "/?.lua;" .. package.path

local report = require "harness.report"
local summarise = require "wide.summary"

local PAGE, HEADING = folder .. "/../docs/ratios.md", "## Results\n"
local COLUMNS = { "10^3", "launch", "10^5", "10^7" }
local devices = {}

local function cells_of(line)
  local cells = {}
  for cell in line:gmatch "| *([^|]-) *%f[|]" do
    cells[#cells + 1] = cell
  end
  return cells
end

-- Reads the tables of an output, or of the page, into figures[row's name][column's name].
local function read(text)
  local device, heading
  for line in text:gmatch "[^\n]*" do
    local name, cells = line:match "^Device: (.*)" or line:match "^### (.*)", cells_of(line)
    if name then
      if not devices[name] then
        devices[name] = { name = name, figures = {}, steps = {} }
        devices[#devices + 1] = devices[name]
      end
      device = devices[name]
    elseif #cells == 0 or not heading then
      heading = #cells > 0 and cells or nil
    elseif heading[1] == "area" then
      local figures = device.figures[cells[2]] or {}
      device.figures[cells[2]] = figures
      for column = 3, #heading do
        figures[heading[column]] = cells[column] ~= "" and cells[column] or figures[heading[column]]
      end
      assert(not cells[#cells]:find "^%u", "a job failed or was wrong: " .. line)
    elseif tonumber(cells[2]) then
      device.steps[cells[1]] = device.steps[cells[1]] or #device.steps + 1
      device.steps[device.steps[cells[1]]] = cells
    end
  end
end

local function print_device(device)
  local lines, ratios = { { "area", "job", table.unpack(COLUMNS) } }, {}
  for _, job in ipairs(require "wide.jobs") do
    local line = { job.area, "`" .. job[1] .. "`" }
    for i, column in ipairs(COLUMNS) do
      local figure = (device.figures[line[2]] or {})[column]
      line[2 + i], ratios[i] = figure or "", ratios[i] or {}
      ratios[i][#ratios[i] + 1] = figure and { name = line[2], ratio = tonumber(figure) }
    end
    lines[#lines + 1] = line
  end
  io.write("\n### ", device.name, "\n\n")
  for i = #COLUMNS, 1, -1 do
    summarise(COLUMNS[i], ratios[i])
  end
  io.write "\n"
  report.table { { "a new process (ms)", "cold cache", "warm cache" }, table.unpack(device.steps) }
  io.write "\n"
  report.table(lines)
end

local method, results = assert(io.open(PAGE)):read("a"):match("^(.-" .. HEADING .. ")(.*)")
read(results)
for _, path in ipairs(arg) do
  read(assert(io.open(path)):read "a")
end
io.output(PAGE):write(method)
for _, device in ipairs(devices) do
  print_device(device)
end
