---@meta
-- What src/bind/sort.c defines.

---@class clarray.SortOptions
---@field axis integer? the last by default
---@field descending boolean?

---@class clarray.ComparatorOptions: clarray.SortOptions
---@field less function? compiled for the device, and given two elements

---@class clarray
---@field sort fun(array: clarray.ArrayLike, options?: clarray.ComparatorOptions): clarray.Array
---@field argsort fun(array: clarray.ArrayLike, options?: clarray.ComparatorOptions): clarray.Array
---@field sort_by_key fun(keys: clarray.ArrayLike, values: clarray.ArrayLike, options?: { descending: boolean?, less: function? }): clarray.Array, clarray.Array
---@field lexsort fun(keys: clarray.ArrayLike[]|clarray.Array, options?: clarray.SortOptions): clarray.Array the last key decides first
---@field topk fun(array: clarray.ArrayLike, k: integer, options?: { axis: integer?, largest: boolean? }): clarray.Array, clarray.Array values and indices
---@field median fun(array: clarray.ArrayLike, options?: clarray.ReduceOptions): any
---@field quantile fun(array: clarray.ArrayLike, q: number|number[]|clarray.Array, options?: clarray.ReduceOptions): any
