-- The text of ca.info.
---@type clarray, clarray.Support
local ca, support = ...

---@param values table<string, any>
---@return string
local function settings_text(values)
  local words = {}
  for name, value in pairs(values) do
    words[#words + 1] = ("%s=%s"):format(name, value)
  end
  table.sort(words)
  return #words > 0 and table.concat(words, " ") or "none"
end

-- A machine whose devices fail needs a report most, so a failure is one more line.
---@param lines string[]
local function add_devices(lines)
  local opened, current = pcall(ca.device)
  local listed, devices = pcall(ca.devices)
  for _, device in ipairs(listed and devices or {}) do
    lines[#lines + 1] = ("%s %d. %s"):format(device == current and "*" or " ", device.index, device.name)
    local facts = "     %s, %d MiB, %s float64; %s, driver %s"
    lines[#lines + 1] =
      facts:format(device.type, device.memory >> 20, device.fp64 and "with" or "no", device.platform, device.driver)
  end
  lines[#lines + 1] = opened and "profile: " .. settings_text(ca.tune()) or "no device: " .. tostring(current)
end

---@return string
return function()
  local system, environment = support.system()
  local lines = { system }
  add_devices(lines)
  lines[#lines + 1] = "counters: " .. settings_text(ca.stats())
  lines[#lines + 1] = "environment: " .. settings_text(environment)
  return table.concat(lines, "\n")
end
