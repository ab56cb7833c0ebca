-- Prints the results as a Markdown table. Returns whether every result that was checked is right.
local ca = require "clarray"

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
    row.area .. "/" .. row.job.name,
    milliseconds(row.milliseconds),
    ratio and ("%.2f"):format(ratio) or "",
    row.target and row.target .. (ratio and ratio < row.target and " missed" or "") or "",
    tostring(row.launches),
    ("%.1f"):format(row.bytes / 2 ^ 20),
    row.right and "right" or row.right == false and "WRONG" or "unchecked",
    table.concat(texts, ", "),
  }
end

return function(rows)
  local lines = { { "job", "ms", "ratio", "target", "launches", "MiB", "result", "peers (ms)" }, {} }
  local widths, all_right = { 0, 0, 0, 0, 0, 0, 0 }, true
  for _, row in ipairs(rows) do
    lines[#lines + 1] = cells(row)
    all_right = all_right and row.right ~= false
  end
  for _, line in ipairs(lines) do
    for column, width in ipairs(widths) do
      widths[column] = math.max(width, #(line[column] or ""))
    end
  end
  local device = ca.device()
  print(("Device: %s (%s, driver %s)\n"):format(device.name, device.platform, device.driver))
  for _, line in ipairs(lines) do
    for column, width in ipairs(widths) do
      line[column] = line[column] and line[column] .. (" "):rep(width - #line[column]) or ("-"):rep(width)
    end
    line[#widths + 1] = line[#widths + 1] or "---"
    print("| " .. table.concat(line, " | ") .. " |")
  end
  return all_right
end
