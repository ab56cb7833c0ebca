---@meta
-- What src/bind/random.c defines. A draw without a shape has that of its parameters, or is a Lua value.

---@alias clarray.Parameter number|clarray.Array|table|nil
---@alias clarray.Precision "float32"|"float64"|nil

---@class clarray.GeneratorState
---@field seed integer
---@field stream integer
---@field block integer

---@class clarray.DrawOptions
---@field dtype clarray.DType?

---@class clarray.IntervalOptions: clarray.DrawOptions
---@field low clarray.Parameter
---@field high clarray.Parameter

---@class clarray.NormalOptions: clarray.DrawOptions
---@field mean clarray.Parameter
---@field std clarray.Parameter

---@class clarray.Generator
---@field bits fun(self: clarray.Generator, shape?: clarray.Shape, options?: clarray.DrawOptions): any
---@field uniform fun(self: clarray.Generator, shape?: clarray.Shape, options?: clarray.IntervalOptions): any
---@field integers fun(self: clarray.Generator, shape?: clarray.Shape, options?: clarray.IntervalOptions): any
---@field normal fun(self: clarray.Generator, shape?: clarray.Shape, options?: clarray.NormalOptions): any
---@field bernoulli fun(self: clarray.Generator, shape?: clarray.Shape, options?: { p: clarray.Parameter, dtype: clarray.DType? }): any
---@field exponential fun(self: clarray.Generator, shape?: clarray.Shape, options?: { scale: clarray.Parameter, dtype: clarray.DType? }): any
---@field lognormal fun(self: clarray.Generator, shape?: clarray.Shape, options?: { mean: clarray.Parameter, sigma: clarray.Parameter, dtype: clarray.DType? }): any
---@field gamma fun(self: clarray.Generator, shape?: clarray.Shape, options: { shape: clarray.Parameter, scale: clarray.Parameter, dtype: clarray.DType? }): any
---@field beta fun(self: clarray.Generator, shape?: clarray.Shape, options: { a: clarray.Parameter, b: clarray.Parameter, dtype: clarray.DType? }): any
---@field poisson fun(self: clarray.Generator, shape?: clarray.Shape, options?: { lam: clarray.Parameter, dtype: clarray.DType?, precision: clarray.Precision }): any
---@field binomial fun(self: clarray.Generator, shape?: clarray.Shape, options: { n: clarray.Parameter, p: clarray.Parameter, dtype: clarray.DType?, precision: clarray.Precision }): any
---@field state fun(self: clarray.Generator): clarray.GeneratorState
---@field set_state fun(self: clarray.Generator, state: clarray.GeneratorState): clarray.Generator

---@class clarray.Random
---@field generator fun(seed?: integer, options?: { stream: integer? }): clarray.Generator
---@field default_generator fun(): clarray.Generator the one behind `rand`, `randn` and `seed`

---@class clarray
---@field random clarray.Random
---@field rand fun(shape?: clarray.Shape, options?: clarray.IntervalOptions): any
---@field randn fun(shape?: clarray.Shape, options?: clarray.NormalOptions): any
---@field seed fun(seed?: integer)
