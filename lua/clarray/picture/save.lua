-- Writes a figure to a file.
---@type clarray, clarray.Support
local _, support = ...
local axis = support.part "picture/axis"

local SURFACES = { png = "picture/raster", svg = "picture/svg" }

---@param figure clarray.Figure
---@param path any
---@param options { width: integer?, height: integer? }
---@return true?, string?
return function(figure, path, options)
  if type(path) ~= "string" then
    support.fail(("the path must be a string, not a %s"):format(type(path)))
  end
  local width = axis.check_size(options.width or 800, "width", 200, 4096)
  local height = axis.check_size(options.height or (figure.aspect and 640 or 480), "height", 150, 4096)
  local extension = path:lower():match "%.(%w+)$"
  if not SURFACES[extension] then
    return nil, path .. ": a picture is saved as .png or .svg"
  end
  local saved, message = support.write_file(path, function()
    local surface = support.part(SURFACES[extension]).new(width, height)
    support.part "picture/draw"(surface, figure)
    return (surface:finish())
  end)
  return saved, message
end
