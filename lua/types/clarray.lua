---@meta clarray
-- Types for editors. The other files here describe the functions that are written in C, and those in
-- lua/clarray/ carry their own. lua/clarray/prompt/catalogue.lua reads them all for the manual.

---@alias clarray.DType "bool"|"int8"|"int16"|"int32"|"int64"|"uint8"|"uint16"|"uint32"|"uint64"|"float32"|"float64"|"complex64"|"complex128"|string
---@alias clarray.Scalar number|boolean|clarray.Complex
---@alias clarray.ArrayLike clarray.Array|table|clarray.Scalar
---@alias clarray.Shape integer|integer[]
---@alias clarray.Unary fun(a: clarray.ArrayLike): clarray.Array
---@alias clarray.Binary fun(a: clarray.ArrayLike, b: clarray.ArrayLike): clarray.Array
---A Lua value over everything, and an array with `axis` or `keepdims`.
---@alias clarray.Reduction fun(a: clarray.ArrayLike, options?: clarray.ReduceOptions): any
---@alias clarray.AlongAxes fun(a: clarray.ArrayLike, axis?: integer|integer[]|{ axis: integer|integer[] }): clarray.Array

---@class clarray.ReduceOptions
---@field axis integer|integer[]?
---@field keepdims boolean?

-- Topic: maths
---@class clarray.Complex
---@field re number
---@field im number
---The length of one complex number.
---Example: `ca.complex(3, 4):abs()` gives `5`
---@field abs fun(self: clarray.Complex): number
---The phase of one complex number, in radians.
---Example: `ca.complex(0, 1):angle()` gives `math.pi / 2`
---@field angle fun(self: clarray.Complex): number
---The conjugate of one complex number.
---Example: `ca.complex(3, 4):conj().im` gives `-4`
---@field conj fun(self: clarray.Complex): clarray.Complex

---@class clarray.Device
---@field index integer
---@field name string
---@field platform string
---@field driver string
---@field type "gpu"|"cpu"|"other"
---@field memory integer
---@field fp64 boolean

---Every function of the module is also a method.
---@class clarray.Array: clarray
---@field shape integer[]
---@field dtype clarray.DType
---@field ndim integer
---@field size integer
---@field device clarray.Device
---@field [integer] any
---@field [table] any
---@field [clarray.Array] clarray.Array
---@operator len: integer
---@operator unm: clarray.Array
---@operator bnot: clarray.Array
---@operator add(any): clarray.Array
---@operator sub(any): clarray.Array
---@operator mul(any): clarray.Array
---@operator div(any): clarray.Array
---@operator idiv(any): clarray.Array
---@operator mod(any): clarray.Array
---@operator pow(any): clarray.Array
---@operator band(any): clarray.Array
---@operator bor(any): clarray.Array
---@operator bxor(any): clarray.Array
---@operator shl(any): clarray.Array
---@operator shr(any): clarray.Array

-- Topic: selecting
---@class clarray
---The row-major positions of the non-zero elements; or `a` where the condition holds and `b` elsewhere.
---Example: `ca.where { false, true, true }` gives `{ 2, 3 }`
---@field where fun(condition: clarray.ArrayLike, a?: clarray.ArrayLike, b?: clarray.ArrayLike): clarray.Array
local clarray = {}

return clarray
