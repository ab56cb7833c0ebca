-- Comparisons of whole arrays, which give one Lua boolean.
---@class clarray
local ca, support = ...
---@cast support clarray.Support
local on_device_of = support.part "common/device"

-- Topic: reductions

---Whether the shapes and all the elements are equal.
---Example: `ca.equal({ 1, 2 }, { 1, 2 })` gives `true`
---@param a clarray.ArrayLike
---@param b clarray.ArrayLike
---@param options? { equal_nan: boolean? }
---@return boolean
function ca.equal(a, b, options)
  local equal_nan = support.boolean(support.options("equal_nan", options), "equal_nan", false)
  local _ <close> = on_device_of(a, b)
  a, b = support.array(a), support.array(b)
  if table.concat(a.shape, ",") ~= table.concat(b.shape, ",") then
    return false
  end
  return ((equal_nan and a:eq(b) | (a:isnan() & b:isnan()) or a:eq(b)):all())
end

---Whether `abs(a - b) <= atol + rtol * abs(b)` everywhere, after broadcasting.
---Example: `ca.allclose({ 0.1 + 0.2 }, { 0.3 })` gives `true`
---@param a clarray.ArrayLike
---@param b clarray.ArrayLike
---@param options? { rtol: number?, atol: number?, equal_nan: boolean? }
---@return boolean
function ca.allclose(a, b, options)
  options = support.options("rtol, atol, equal_nan", options)
  local rtol, atol = support.number(options.rtol or 1e-5, "rtol"), support.number(options.atol or 1e-8, "atol")
  local _ <close> = on_device_of(a, b)
  a, b = support.array(a), support.array(b)
  if not b.dtype:find "^[fc]" then
    b = b * 1.0 -- an integer difference could wrap
  end
  local close = ((a - b):abs():le(b:abs() * rtol + atol) & b:isfinite()) | a:eq(b)
  if support.boolean(options, "equal_nan", false) then
    close = close | (a:isnan() & b:isnan())
  end
  return (close:all())
end
