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

-- The other's time over ours, for each column.
local function ratio_in(column, job)
  local row = job.rows[tonumber(column:match "%d$" or 3)] or {}
  local other = column == "launch" and row.bare or column ~= "launch" and select(2, fastest_peer(row))
  return other and other / row.milliseconds
end

local function details(job, powers)
  local ours, theirs, launches = {}, {}, {}
  for i, power in ipairs(powers) do
    local row = job.rows[power] or {}
    local peer, time = fastest_peer(row)
    ours[i], launches[i] = row.milliseconds and report.milliseconds(row.milliseconds) or "-", row.launches or "-"
    theirs[i] = peer and peer:sub(1, 1) .. report.milliseconds(time) or "-"
  end
  return table.concat(ours, " "), table.concat(theirs, " "), table.concat(launches, " ")
end

local function append(list, ...)
  table.move({ ... }, 1, select("#", ...), #list + 1, list)
  return list
end

-- Returns whether no job failed or was wrong.
return function(jobs, powers)
  local columns, ratios, all_right = {}, {}, true
  for _, power in ipairs(powers) do
    append(columns, "10^" .. power, power == 3 and "launch" or nil)
  end
  local heading = append({ "area", "job" }, table.unpack(columns))
  local lines = { append(heading, "ms", "fastest peer's initial and ms", "launches", "result") }
  for _, job in ipairs(jobs) do
    local line, text, right = { job.area, "`" .. job.name .. "`" }, verdict(job, powers)
    for _, column in ipairs(columns) do
      local ratio = ratio_in(column, job)
      ratios[column] = append(ratios[column] or {}, ratio and { name = line[2], ratio = ratio } or nil)
      append(line, ratio and (ratio < 100 and "%.3g" or "%.0f"):format(ratio) or "")
    end
    lines[#lines + 1], all_right = append(append(line, details(job, powers)), text), all_right and right
  end
  report.table(lines)
  print()
  for _, column in ipairs(columns) do
    summarise(column, ratios[column] or {})
  end
  return all_right
end
