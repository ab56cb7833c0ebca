-- Prints the geometric mean and the ten worst of a column's `ratios`, a list of { name, ratio }.
return function(column, ratios)
  local aim = column == "launch" and 0.5 or 0.8
  if #ratios == 0 then
    return
  end
  table.sort(ratios, function(a, b)
    return a.ratio < b.ratio
  end)
  local logs, behind, worst = 0, 0, {}
  for place, entry in ipairs(ratios) do
    logs, behind = logs + math.log(entry.ratio), behind + (entry.ratio < aim and 1 or 0)
    worst[place] = place <= 10 and ("%s %.2g"):format(entry.name, entry.ratio) or nil
  end
  io.write(("- **%s: geometric mean %.2f** over %d jobs, %d of them under %g. Worst: %s.\n"):format(
    column, math.exp(logs / #ratios), #ratios, behind, aim, table.concat(worst, "; ")
  ))
end
