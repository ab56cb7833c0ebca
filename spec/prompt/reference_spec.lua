-- Runs the examples of ca.help and the reference.
local ca = require "clarray"
local support = require "spec.support"
local folder = require "spec.support.folder"
local catalogue = require("spec.prompt.library").catalogue

-- Also gives the arguments of the example's last call of `name`.
local function run(source, name)
  local arguments
  local function noting(...)
    arguments = table.pack(...)
    return ca[name](...)
  end
  local module = setmetatable(name and { [name] = noting } or {}, { __index = ca })
  local statements, last = ("; " .. source):match "^(.*; )(.*)$"
  local environment = setmetatable({ ca = name and module or ca }, { __index = _G })
  return table.pack(assert(load(statements .. "return " .. last, source, "t", environment))()), arguments
end

-- An unknown option makes a function list its real ones.
local function check_options(entry, name)
  local _, arguments = run(entry.example, name)
  local position = #entry.parameters
  if arguments then
    arguments[position] = { unknown_to_all = true }
    local _, message = pcall(ca[name], table.unpack(arguments, 1, position))
    local real, listed = {}, {}
    for option in assert(tostring(message):match "the options are ([^;]*)", message):gmatch "[%w_]+" do
      real[option] = true
    end
    for _, option in ipairs(entry.options) do
      listed[option.name] = true
    end
    assert.same(real, listed)
  end
end

local function check(entry)
  local _ <close> = folder.enter()
  local results = run(entry.example)
  for i = 1, results.n do
    tostring(results[i]) -- as the prompt would
  end
  for i, expected in ipairs(entry.result and run(entry.result) or {}) do
    support.same(expected, results[i], 1e-4)
  end
  local name = entry.name:match "^ca%.([%w_]+)$"
  if name and #entry.options > 0 and entry.topic ~= "files" then -- their options depend on the format
    check_options(entry, name)
  end
end

for _, entry in ipairs(catalogue.entries) do
  it(("the example of %s works"):format(entry.name), function()
    check(entry)
  end)
end
