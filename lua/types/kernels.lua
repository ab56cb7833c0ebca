---@meta
-- Users' own kernels, and Lua functions that are compiled for the device.

-- Topic: kernels
---@class clarray
local ca = {}

---@class clarray.Kernel
local Kernel = {}

---Queues `global` work-items, with an argument for each of the kernel's parameters.
---Example: `local a = ca.array { 1, 2 }; ca.kernel({ source = "kernel void f(global long *a) {*a = 7;}" }):run({ global = 1 }, a); a` gives `{ 7, 2 }`
---@param launch { global: integer|integer[], group: integer|integer[]|nil }
---@param ... clarray.Array|table|number|boolean|string
function Kernel:run(launch, ...) end

---A kernel from a template of OpenCL C. A generic hole becomes the element type of its array.
---Example: `ca.kernel { source = "kernel void f(global ${T} *a) {*a = 7;}", params = { T = "float" } }`
---@param options { source: string, name: string?, params: table<string, any>?, generic: string|string[]|nil }
---@return clarray.Kernel
function ca.kernel(options) end

---Compiles a function of numbers into one of arrays, which broadcasts and fuses like an operator.
---Example: `ca.vectorize(function(x) return x > 1 and x * x or 0 end) { 1, 2, 3 }` gives `{ 0, 4, 9 }`
---@param fn function
---@param options? { precision: clarray.Precision }
---@return fun(...: clarray.Array|table|number|boolean): clarray.Array, clarray.Array ...
function ca.vectorize(fn, options) end

---Runs `body` on the device for `i = 1..n`, or for each position of a shape of up to three axes.
---Example: `local a = ca.zeros(3); ca.parallel(#a, function(i) a[i] = i * i end); a` gives `{ 1, 4, 9 }`
---@param n integer|integer[]
---@param body fun(i: integer, j: integer, k: integer)
---@param options? { precision: clarray.Precision }
function ca.parallel(n, body, options) end
