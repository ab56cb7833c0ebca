-- Loads from and saves to strings, through files that are removed again.
local assert = require "luassert"
local ca = require "clarray"

local scratch = {}

local Folder = {}
Folder.__index = Folder

function Folder:__close()
  os.execute(("rm -rf '%s'"):format(self.path))
end

-- The output of a shell command that runs in the folder.
function Folder:run(command)
  local process <close> = assert(io.popen(("cd '%s' && %s"):format(self.path, command)))
  return process:read "a"
end

function scratch.folder()
  local process <close> = assert(io.popen "mktemp -d")
  return setmetatable({ path = process:read "l" }, Folder)
end

local function file_named(extension)
  local stem = os.tmpname()
  return setmetatable({ path = stem .. extension }, {
    __close = function(self) return os.remove(stem), os.remove(self.path) end,
  })
end

function scratch.load(extension, bytes, options)
  local file <close> = file_named(extension)
  assert(assert(io.open(file.path, "wb")):write(bytes)):close()
  return ca.load(file.path, options)
end

function scratch.save(extension, value, options)
  local file <close> = file_named(extension)
  assert(ca.save(file.path, value, options))
  local saved <close> = assert(io.open(file.path, "rb"))
  return saved:read "a"
end

function scratch.refuses(pattern, result, message)
  assert.is_nil(result)
  assert.matches(pattern, message)
end

-- Whether this host lacks the library for a format.
function scratch.lacks(extension)
  local result, message = scratch.load(extension, "?")
  return not result and message:find "needs the library" ~= nil
end

return scratch
