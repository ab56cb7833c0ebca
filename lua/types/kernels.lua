---@meta
-- Users' own kernels, and Lua functions that are compiled for the device.

---@class clarray
local ca = {}

---@class clarray.Kernel
local Kernel = {}

---Queues `global` work-items, with an argument for each of the kernel's parameters.
---@param launch { global: integer|integer[], group: integer|integer[]|nil }
---@param ... clarray.Array|table|number|boolean|string
function Kernel:run(launch, ...) end

---A kernel from a template of OpenCL C. A generic hole becomes the element type of its array.
---@param options { source: string, name: string?, params: table<string, any>?, generic: string|string[]|nil }
---@return clarray.Kernel
function ca.kernel(options) end

---Compiles a function of numbers into one of arrays, which broadcasts and fuses like an operator.
---@param fn function
---@param options? { precision: clarray.Precision }
---@return fun(...: clarray.Array|table|number|boolean): clarray.Array, clarray.Array ...
function ca.vectorize(fn, options) end

---Runs `body` on the device for `i = 1..n`, or for each position of a shape of up to three axes.
---@param n integer|integer[]
---@param body fun(i: integer, j: integer, k: integer)
---@param options? { precision: clarray.Precision }
function ca.parallel(n, body, options) end
