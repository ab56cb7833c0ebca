-- Runs a spec in a new, empty folder.
local lfs = require "lfs"

local folder = { root = lfs.currentdir() }

function folder.write(path, text)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
end

function folder.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

-- Makes it the current folder until the result is closed.
function folder.enter()
  local path = os.tmpname()
  assert(os.remove(path) and lfs.mkdir(path) and lfs.chdir(path))
  return setmetatable({}, {
    __close = function()
      for name in lfs.dir "." do
        os.remove(name)
      end
      assert(lfs.chdir(folder.root) and lfs.rmdir(path))
    end,
  })
end

return folder
