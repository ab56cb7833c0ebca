-- Selecting and scanning past 2^32 elements. It needs a device with about 48 GiB.
local ca = require "clarray"

local size = (1 << 32) + 12345

local function check(what, expected, actual)
  assert(ca.equal(expected, actual), what .. " is wrong")
  print("ok  " .. what)
  actual:free()
end

local numbers = ca.range(1, size)
local mask = (numbers & 1):eq(0):eval()
check("where with more than 2^31 results", ca.range(2, size, 2), ca.where(mask))
check("a sparse where", ca.range(1 << 20, size, 1 << 20), ca.where((numbers & (1 << 20) - 1):eq(0)))
check("cumsum", (numbers >> 1):astype "uint32", mask:cumsum { dtype = "uint32" }:eval())

local bytes = (numbers % 251):astype("uint8"):eval()
check("selection by a mask", (ca.range(2, size, 2) % 251):astype "uint8", bytes[mask])
check("bincount", ca.array { size - size // 2, size // 2 }, mask:bincount())

local far = ca.range(size, 1, -(1 << 24))
check("gathering", far % 251, bytes[far])
bytes[far] = far % 7
check("scattering", far % 7, bytes[{ { size, 1, -(1 << 24) } }])

-- More positions than one batch settles.
local last, count = ca.zeros(1000, { dtype = "int64" }), 300000000
last[ca.range(0, count - 1) % 1000 + 1] = ca.range(1, count)
check("repeated indices", ca.range(count - 999, count), last)
print("on " .. ca.device().name)
