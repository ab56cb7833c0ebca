-- Usage: dieharder.lua STREAM. Writes bits of seed 1 to standard output until the reader closes it.
local ca = require "clarray"

local rng = ca.random.generator(1, { stream = math.tointeger(arg[1]) })
repeat
  local bits <close> = rng:bits(1 << 18)
until not io.stdout:write(bits:tobytes())
