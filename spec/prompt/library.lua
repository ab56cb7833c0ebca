-- What the specs of the manual share: the catalogue, and the names of the public functions.
local ca = require "clarray"

local library = {}

-- The catalogue is private to the module, so this reads the same files with the same code.
local function lua_sources()
  local sources = {}
  for path in assert(io.popen "find lua -name '*.lua'"):lines() do
    local file <close> = assert(io.open(path))
    sources[path:sub(#"lua/" + 1)] = file:read "a"
  end
  return sources
end

library.catalogue = assert(loadfile "lua/clarray/prompt/catalogue.lua")(ca, { lua_sources = lua_sources })

function library.public_names()
  local names = {}
  local function add(prefix, owner)
    for name, value in pairs(owner) do
      if type(value) == "table" then
        add(prefix .. name .. ".", value)
      elseif type(value) == "function" then
        names[#names + 1] = prefix .. name
      end
    end
  end
  add("ca.", ca)
  add("rng:", getmetatable(ca.random.generator(0)).__index)
  add("z:", getmetatable(ca.complex(0, 1)).__index)
  add("kernel:", getmetatable(ca.kernel { source = "kernel void f() {}" }).__index)
  add("picture:", { save = getmetatable(ca.plot {}).save })
  table.sort(names)
  return names
end

return library
