---@meta

---@alias clarray.TemplateValue string|number|boolean|table

---@class clarray.Template
---@field render fun(source: string, params?: table<string, clarray.TemplateValue>): string Fills each `${name}`.
---@field validate fun(source: string): true?, string? Gives nil and a message for malformed OpenCL C.

---@class clarray
---@field template clarray.Template
