-- Prints a row for each job, with its results at each size, and then a summary of each size.
local report = require "harness.report"
local summarise = require "wide.summary"

local function fastest_peer(row)
  local name = row and row.peers and report.peers_by_time(row)[1]
  return name, name and row.peers[name]
end

local function verdict(job, powers)
  local faults, checked = {}, false
  for _, power in ipairs(powers) do
    local row = job.rows[power] or {}
    faults[#faults + 1] = row.failure and ("FAILED at 10^%d: %s"):format(power, row.failure)
      or row.right == false and ("WRONG at 10^%d"):format(power) or nil
    checked = checked or row.right
  end
  return #faults > 0 and table.concat(faults, "; ") or checked and "right" or "unchecked", #faults == 0
end

local function cells(job, powers, ratios)
  local line, ours, theirs, launches = { job.area, "`" .. job.name .. "`" }, {}, {}, {}
  for i, power in ipairs(powers) do
    local row = job.rows[power] or {}
    local peer, time = fastest_peer(row)
    line[#line + 1] = peer and ("%.2f"):format(time / row.milliseconds) or ""
    ratios[power][#ratios[power] + 1] = peer and { name = line[2], ratio = time / row.milliseconds }
    ours[i], launches[i] = row.milliseconds and report.milliseconds(row.milliseconds) or "-", row.launches or "-"
    theirs[i] = peer and peer:sub(1, 1) .. report.milliseconds(time) or "-"
  end
  for _, list in ipairs { ours, theirs, launches } do
    line[#line + 1] = table.concat(list, " ")
  end
  return line
end

local function compare_with_launch(jobs)
  local ratios = {}
  for _, job in ipairs(jobs) do
    local row = job.rows[3] or {}
    ratios[#ratios + 1] = row.bare and { name = "`" .. job.name .. "`", ratio = row.bare / row.milliseconds }
  end
  summarise("10^3 against a bare launch and read-back", ratios, 0.5)
end

-- Returns whether no job failed or was wrong.
return function(jobs, powers)
  local lines, ratios, all_right = { { "area", "job" } }, {}, true
  for _, power in ipairs(powers) do
    table.insert(lines[1], "10^" .. power)
    ratios[power] = {}
  end
  table.move({ "ms", "fastest peer's initial and ms", "launches", "result" }, 1, 4, #lines[1] + 1, lines[1])
  for _, job in ipairs(jobs) do
    local line, text, right = cells(job, powers, ratios), verdict(job, powers)
    lines[#lines + 1], line[#line + 1], all_right = line, text, all_right and right
  end
  report.table(lines)
  print()
  for _, power in ipairs(powers) do
    summarise("10^" .. power, ratios[power], 0.8)
  end
  compare_with_launch(jobs)
  return all_right
end
