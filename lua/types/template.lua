---@meta

---@alias clarray.TemplateValue string|number|boolean|table

-- Topic: kernels
---@class clarray.Template
---Fills each `${name}` in a text.
---Example: `ca.template.render("${T} x;", { T = "float" })` gives `"float x;"`
---@field render fun(source: string, params?: table<string, clarray.TemplateValue>): string
---Gives true, or nil and a message with the line and column of malformed OpenCL C.
---Example: `ca.template.validate "kernel void f() {}"` gives `true`
---@field validate fun(source: string): true?, string?

---@class clarray
---@field template clarray.Template
