---@meta
-- Matrix products.

-- Topic: products
---@class clarray
---The matrix product over the last two axes; the others broadcast. Two vectors give a Lua value.
---Example: `ca.matmul({ { 1, 2 }, { 3, 4 } }, { 1, 1 })` gives `{ 3, 7 }`
---@field matmul fun(a: clarray.ArrayLike, b: clarray.ArrayLike, options?: { engine: "auto"|"native"|"clblast"? }): any
