-- Prints results as Markdown tables.
local report = {}

local function milliseconds(time)
  return (time < 1000 and "%.3g" or "%.0f"):format(time)
end

local function peers_by_time(row)
  local names = {}
  for name in pairs(row.peers) do
    names[#names + 1] = name
  end
  table.sort(names, function(a, b)
    return row.peers[a] < row.peers[b]
  end)
  return names
end

local function cells(row)
  local ratio, texts = nil, {}
  for i, name in ipairs(peers_by_time(row)) do
    texts[i] = name .. " " .. milliseconds(row.peers[name])
    if not ratio and not name:find "^%(" then
      ratio = row.peers[name] / row.milliseconds
    end
  end
  return {
    row.area .. "/" .. (row.job.label or row.job.name),
    milliseconds(row.milliseconds),
    ratio and ("%.2f"):format(ratio) or "",
    row.target and row.target .. (ratio and ratio < row.target and " missed" or "") or "",
    tostring(row.launches),
    ("%.1f"):format(row.bytes / 2 ^ 20),
    row.right and "right" or row.right == false and "WRONG" or "unchecked",
    table.concat(texts, ", "),
  }
end

-- Prints lists of cells, of which the first is the heading. The last column is not padded.
function report.table(lines)
  local widths = {}
  table.insert(lines, 2, {})
  for _, line in ipairs(lines) do
    for column = 1, #lines[1] - 1 do
      widths[column] = math.max(widths[column] or 3, utf8.len(line[column] or ""))
    end
  end
  for _, line in ipairs(lines) do
    for column, width in ipairs(widths) do
      line[column] = line[column] and line[column] .. (" "):rep(width - utf8.len(line[column])) or ("-"):rep(width)
    end
    line[#widths + 1] = line[#widths + 1] or "---"
    io.write("| ", table.concat(line, " | "), " |\n")
  end
end

function report.device()
  local device = require("clarray").device()
  print(("Device: %s (%s, driver %s)\n"):format(device.name, device.platform, device.driver))
end

-- Returns whether every result that was checked is right.
function report.jobs(rows)
  local lines, all_right = { { "job", "ms", "ratio", "target", "launches", "MiB", "result", "peers (ms)" } }, true
  for _, row in ipairs(rows) do
    lines[#lines + 1] = cells(row)
    all_right = all_right and row.right ~= false
  end
  report.device()
  report.table(lines)
  return all_right
end

report.milliseconds, report.peers_by_time = milliseconds, peers_by_time

return report
