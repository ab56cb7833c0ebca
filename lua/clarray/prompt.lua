-- Asking the library about itself. The work is in prompt/, which loads at its first use.
---@class clarray
local ca, support = ...
---@cast support clarray.Support

-- Topic: prompt

---The signature, options and example of a function; the functions of a topic; or a search for a word.
---Example: `ca.help(ca.sum):match "[^\n]*"` gives `"ca.sum(a, {axis, keepdims})"`
---@param thing? any A function, an array, a generator, or a word. Nothing lists everything.
---@return string
function ca.help(thing)
  return (support.part "prompt/help"(thing))
end

---Computes a lazy array, or calls a function, and tells which kernels that took and what fused into them.
---Example: `ca.explain(ca.sqrt(ca.array { 1, 4 })):match "[^\n]*"` gives `"1 launch of 1 kernel"`
---@param work clarray.Array|function
---@param options? { source: "fused"|"all"|"none"? }
---@return string
function ca.explain(work, options)
  options = support.options("source", options)
  support.choice(options, "source", "fused, all, none")
  if type(work) ~= "function" and not ca.is_array(work) then
    support.fail(("expected an array or a function, not a %s; give a reduction as a function"):format(type(work)))
  elseif ca.is_array(work) then
    support.array(work) -- refuses a freed one
  end
  return (support.part("prompt/profile").explain(work, options.source or "fused"))
end

---@class clarray.KernelRecord
---@field name string
---@field work string What is fused into it.
---@field source string
---@field launches integer
---@field seconds number By the device's clock.
---@field bytes integer The size of the arrays that it was given.
---@field bandwidth number Bytes a second.

---@class clarray.Profile
---@field kernels clarray.KernelRecord[] The slowest first.
---@field kernel_seconds number
---@field seconds number From the call to the end of its work.
---@field programs integer Built or read from disk meanwhile.

---Calls `fn(...)`, and gives the time and bandwidth of each kernel that it launches.
---Example: `ca.profile(ca.sqrt, { 1, 4 }).kernels[1].bytes` gives `32`
---@param fn function
---@param ... any
---@return clarray.Profile
function ca.profile(fn, ...)
  if type(fn) ~= "function" then
    support.fail(("expected a function, not a %s"):format(type(fn)))
  end
  return (support.part("prompt/profile").measure(fn, ...))
end

---What a bug report needs: versions, the devices, the current one's profile, and the settings.
---Example: `ca.info():match "^%a+"` gives `"clarray"`
---@return string
function ca.info()
  return (support.part "prompt/info"())
end

---Runs each algorithm on the current device, and compares it with known answers.
---Example: `ca.selftest()` gives `true`
---@return boolean passed
---@return string report
function ca.selftest()
  local passed, report = support.part "prompt/selftest"()
  return passed, report
end
