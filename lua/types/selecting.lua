---@meta

---@alias clarray.Scan fun(a: clarray.ArrayLike, options?: { axis: integer?, dtype: clarray.DType? }): clarray.Array
---@alias clarray.AxisOption { axis: integer? }
---@alias clarray.SearchOptions { side: "left"|"right"|nil }

---@class clarray
---One vector of indices for each axis.
---@field nonzero fun(a: clarray.ArrayLike): clarray.Array, ...
---@field take fun(a: clarray.ArrayLike, indices: clarray.ArrayLike, options?: clarray.AxisOption): any
---@field take_along_axis fun(a: clarray.ArrayLike, indices: clarray.ArrayLike, options?: clarray.AxisOption): any
---Adds to `a` in place, and returns it.
---@field scatter_add fun(a: clarray.ArrayLike, indices: clarray.ArrayLike, values: any, options?: table): clarray.Array
---@field searchsorted fun(sorted: clarray.ArrayLike, values: clarray.ArrayLike, options?: clarray.SearchOptions): any
---@field cumsum clarray.Scan
---@field cumprod clarray.Scan
---@field cummin clarray.Scan
---@field cummax clarray.Scan

---What src/bind/binning.c gives lua/clarray/selecting.lua.
---@class clarray.Support
---@field find_bins fun(values: clarray.Array, edges: clarray.Array): clarray.Array from 0, or -1 for none
---@field tally fun(bins: clarray.Array, bin_count: integer, weights: clarray.Array?): clarray.Array
---@field fold_runs fun(values: clarray.Array, bounds: clarray.Array, options: table): clarray.Array
