---@meta

---@class clarray.LoadOptions
---@field dtype? clarray.DType
---@field partial? boolean Load what there is of a truncated file.

---@class clarray
---Gives a sound's samples and rate, or nil and a message.
---@field load fun(path: string, options?: clarray.LoadOptions): clarray.Array?, integer|string
---@field save fun(path: string, value: any, options?: table): true?, string?
