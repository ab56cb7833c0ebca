-- What every spec file shares. Requiring this also makes each of its specs fail if it leaks a buffer.
local busted = require "busted"
local assert = require "luassert"
local ca = require "clarray"
local difference = require "spec.support.difference"
local soil = require "spec.support.soil"

local support = {}

support.integer_dtypes = { "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64" }
support.real_dtypes = ca.device().fp64 and { "float32", "float64" } or { "float32" }
support.complex_dtypes = ca.device().fp64 and { "complex64", "complex128" } or { "complex64" }
support.dtypes = { "bool" }
for _, group in ipairs { support.integer_dtypes, support.real_dtypes, support.complex_dtypes } do
  table.move(group, 1, #group, #support.dtypes + 1, support.dtypes)
end

-- Compares an array or a value with nested tables. NaN equals NaN. The tolerance is relative for
-- numbers above 1 and absolute below, and 0 by default.
function support.same(expected, actual, tolerance, label)
  local found = difference(expected, ca.is_array(actual) and actual:totable() or actual, tolerance or 0)
  assert(not found, found and (label or "value") .. found, 2)
end

-- The message must hold `text` as it stands, and point into the spec.
function support.fails(text, fn)
  local ok, message = pcall(fn)
  assert(not ok, "expected an error with: " .. text, 2)
  assert(message:find(text, 1, true), ("expected '%s' in: %s"):format(text, message), 2)
  assert(message:find "^[^:]*_spec%.lua:%d+: ", "the error is not at the caller's line: " .. message, 2)
end

-- A list of fn(1) to fn(count).
function support.list(count, fn)
  local values = {}
  for i = 1, count do
    values[i] = fn(i)
  end
  return values
end

function support.to_float32(number)
  return (string.unpack("f", string.pack("f", number)))
end

-- How much each counter of ca.stats() grows while fn runs.
function support.counted(fn)
  collectgarbage()
  local before = ca.stats { reset_peak = true }
  fn()
  local growth = ca.stats()
  for name, count in pairs(before) do
    growth[name] = growth[name] - count
  end
  return growth
end

-- Runs fn under other settings of ca.tune.
function support.tuned(settings, fn)
  local previous = ca.tune(settings)
  local ok, message = xpcall(fn, debug.traceback)
  ca.tune(previous)
  if not ok then
    error(message, 0)
  end
end

-- Runs fn with the kernels shaped for a CPU and for a GPU, whichever this device is.
function support.in_both_shapes(fn)
  support.tuned({ cpu_shaped = true }, fn)
  support.tuned({ cpu_shaped = false }, fn)
end

-- Runs Lua source in a new process, after `environment` ("NAME=value ..."). Gives stdout and stderr
-- together, and whether it succeeded.
function support.run_script(source, environment)
  local path = os.tmpname()
  local file = assert(io.open(path, "w"))
  file:write('local ca = require "clarray"\n', source)
  file:close()
  local process = assert(io.popen(("%s %s %s 2>&1"):format(environment or "", os.getenv "LUA" or "lua5.4", path)))
  local output = process:read "a"
  local ok = process:close()
  os.remove(path)
  return output, ok == true
end

local function buffers_in_use()
  collectgarbage()
  collectgarbage()
  return ca.stats().buffers_in_use
end

local held_before
busted.subscribe({ "test", "start" }, function()
  held_before = buffers_in_use()
  soil()
  return nil, true
end)
busted.after_each(function()
  assert(buffers_in_use() <= held_before, "the spec leaked a device buffer")
end)

return support
