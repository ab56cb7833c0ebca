-- The reports of ca.explain and ca.profile.
---@type clarray, clarray.Support
local ca, support = ...

local profile = {}

---@param count integer
---@param noun string
local function counted(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or noun:find "h$" and "es" or "s")
end

-- Three digits, in the unit that suits the value.
---@param value number
---@param units string[] each 1000 times the one before
local function scaled(value, units)
  local unit = 1
  while value >= 999.5 and unit < #units do
    value, unit = value / 1000, unit + 1
  end
  local digits = (value >= 99.95 or unit == 1) and "%.0f" or value >= 9.995 and "%.1f" or "%.2f"
  return digits:format(value):gsub("%D+", ".") .. " " .. units[unit]
end

---@param seconds number
local function time_text(seconds)
  return scaled(seconds * 1e9, { "ns", "us", "ms", "s" })
end

---@param bytes number
local function bytes_text(bytes)
  return scaled(bytes, { "B", "kB", "MB", "GB", "TB" })
end

-- Lazy results are computed too, since they are the work that the caller means.
---@param fn function
---@param ... any
---@return clarray.KernelRecord[] kernels, number seconds
local function trace(fn, ...)
  local arguments = table.pack(...)
  local kernels, seconds = support.trace(function()
    local results = table.pack(fn(table.unpack(arguments, 1, arguments.n)))
    for i = 1, results.n do
      if ca.is_array(results[i]) and not support.is_freed(results[i]) then
        results[i]:eval()
      end
    end
  end)
  for _, kernel in ipairs(kernels) do
    kernel.name = kernel.name:gsub("%.cl$", "")
  end
  return kernels, seconds
end

---@param kernels clarray.KernelRecord[]
---@param field string
local function total(kernels, field)
  local sum = 0
  for _, kernel in ipairs(kernels) do
    sum = sum + kernel[field]
  end
  return sum
end

-- The functions that the fuser wrote, without the libraries and the template around them.
---@param source string
---@return string
local function fused_source(source)
  local functions = {}
  for head, body in source:gmatch "\nINLINE (%S+ [%w_]+_lanes%b()) (%b{})" do
    if head:find "HOLES" then
      functions[#functions + 1] = head .. " " .. body:gsub("^{ ", "{\n"):gsub(" }$", "}")
    end
  end
  return table.concat(functions, "\n")
end

---@param work clarray.Array|function
---@param source "fused"|"all"|"none"
---@return string
function profile.explain(work, source)
  local kernels = trace(type(work) == "function" and work or function()
    return work
  end)
  if #kernels == 0 then
    return "No kernel to launch: the result is computed already, or is a view of one that is."
  end
  local lines = { counted(total(kernels, "launches"), "launch") .. " of " .. counted(#kernels, "kernel") }
  for i, kernel in ipairs(kernels) do
    local times = kernel.launches > 1 and (", %d times"):format(kernel.launches) or ""
    lines[#lines + 1] = ("%d. %s%s"):format(i, kernel.name, times)
    for line in kernel.work:gmatch "[^\n]+" do
      lines[#lines + 1] = "   " .. line
    end
  end
  for i, kernel in ipairs(source == "none" and {} or kernels) do
    local text = source == "all" and kernel.source or fused_source(kernel.source)
    lines[#lines + 1] = text ~= "" and ("\n// %d. %s\n%s"):format(i, kernel.name, text) or nil
  end
  return table.concat(lines, "\n")
end

local ROW = "%9s %5s %8s %9s %11s  %s"

-- A kernel's name with the operations that are fused into it, cut to fit the row.
---@param kernel clarray.KernelRecord
local function label(kernel)
  local operations = {}
  for step in kernel.work:gmatch "[:,] ([^,\n]+)" do
    operations[#operations + 1] = not step:find " " and step or nil
  end
  local text = kernel.name .. (#operations > 0 and ": " .. table.concat(operations, " ") or "")
  return #text > 52 and text:sub(1, 49) .. "..." or text
end

local Profile = { __name = "clarray.profile" }

---@param report clarray.Profile
function Profile.__tostring(report)
  local lines = { ROW:format("time", "share", "launches", "moved", "bandwidth", "kernel") }
  for _, kernel in ipairs(report.kernels) do
    local share = ("%.0f%%"):format(100 * kernel.seconds / math.max(report.kernel_seconds, 1e-12))
    local moved, rate = bytes_text(kernel.bytes), bytes_text(kernel.bandwidth) .. "/s"
    lines[#lines + 1] = ROW:format(time_text(kernel.seconds), share, kernel.launches, moved, rate, label(kernel))
  end
  local summary = "%s in kernels, of %s in all, on %s"
  lines[#lines + 1] = summary:format(time_text(report.kernel_seconds), time_text(report.seconds), ca.device().name)
  if report.programs > 0 then
    local note = "That includes loading %s: profile again for warm times."
    lines[#lines + 1] = note:format(counted(report.programs, "program"))
  end
  return table.concat(lines, "\n")
end

---@param fn function
---@param ... any
---@return clarray.Profile
function profile.measure(fn, ...)
  local programs = ca.stats().programs
  local kernels, seconds = trace(fn, ...)
  for _, kernel in ipairs(kernels) do
    kernel.bandwidth = kernel.seconds > 0 and kernel.bytes / kernel.seconds or 0
  end
  table.sort(kernels, function(a, b)
    return a.seconds > b.seconds
  end)
  local report = { kernels = kernels, seconds = seconds, kernel_seconds = total(kernels, "seconds") }
  report.programs = ca.stats().programs - programs
  return setmetatable(report, Profile)
end

return profile
