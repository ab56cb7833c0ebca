local ca = require "clarray"
local support = require "spec.support"
local reference = require "spec.matmul.reference"

describe("matmul on CLBlast", function()
  local is_there, message = pcall(ca.matmul, { { 0.5 } }, { { 0.5 } }, { engine = "clblast" })
  if not is_there and message:find "needs the library" then
    return pending "CLBlast is not installed"
  end

  -- Each dtype takes a CPU's driver many seconds to build.
  local dtypes = { "float32" }
  for _, dtype in ipairs(ca.device().type == "cpu" and {} or support.dtypes) do
    dtypes[#dtypes + 1] = (dtype == "float64" or dtype:find "complex") and dtype or nil
  end

  for _, dtype in ipairs(dtypes) do
    it("multiplies stacks of " .. dtype, function()
      reference.check({ 9, 7 }, { 7, 33 }, { 9, 33 }, dtype, "clblast")
      reference.check({ 3, 2, 4 }, { 3, 4, 5 }, { 3, 2, 5 }, dtype, "clblast")
      reference.check({ 2, 4 }, { 3, 4, 5 }, { 3, 2, 5 }, dtype, "clblast")
    end)
  end
end)
