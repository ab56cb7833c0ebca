-- Writes .npy, ZIP and PNG files from their formats' definitions, with no help from a library.
local containers = {}

function containers.pack(format, values)
  local parts = {}
  for i, value in ipairs(values) do
    parts[i] = string.pack(format, value)
  end
  return table.concat(parts)
end

local function crc32(bytes)
  local crc = 0xFFFFFFFF
  for i = 1, #bytes do
    crc = crc ~ bytes:byte(i)
    for _ = 1, 8 do
      crc = crc >> 1 ~ (crc & 1) * 0xEDB88320
    end
  end
  return crc ~ 0xFFFFFFFF
end

-- One block that is not compressed.
local function deflate(bytes)
  return string.pack("<BI2I2", 1, #bytes, #bytes ~ 0xFFFF) .. bytes
end

-- `shape` is Python's tuple, as in "(2, 3)".
function containers.npy(descr, shape, data, options)
  options = options or {}
  local version = options.version or 1
  local header = ("{'descr': %s, 'fortran_order': %s, 'shape': %s, }"):format(
    descr:find "^%[" and descr or "'" .. descr .. "'", options.fortran and "True" or "False", shape)
  header = header .. (" "):rep(-(#header + (version == 1 and 11 or 13)) % 64) .. "\n"
  return string.pack(version == 1 and "<c6BBs2" or "<c6BBs4", "\x93NUMPY", version, 0, header) .. data
end

-- Each member is {name, bytes}, and may set `deflated` or a `claimed` size.
function containers.zip(members)
  local body, directory = "", ""
  for _, member in ipairs(members) do
    local name, bytes = member[1], member[2]
    local data = member.deflated and deflate(bytes) or bytes
    local facts = string.pack("<I2I2I2I2I2I4I4I4I2I2", 20, 0x800, member.deflated and 8 or 0, 0, 33,
      crc32(bytes), #data, member.claimed or #bytes, #name, 0)
    directory = directory .. "PK\1\2\20\0" .. facts .. string.pack("<I2I2I2I4I4", 0, 0, 0, 0, #body) .. name
    body = body .. "PK\3\4" .. facts .. name .. data
  end
  return body .. directory .. string.pack("<c4I4I2I2I4I4I2", "PK\5\6", 0, #members, #members, #directory, #body, 0)
end

function containers.png_chunk(kind, data)
  return string.pack(">I4", #data) .. kind .. data .. string.pack(">I4", crc32(kind .. data))
end

-- `rows` are the bytes of each line of pixels. `facts` has width, height, bits and colour, and may
-- have further `chunks` and `interlaced`.
function containers.png(facts, rows)
  local chunk, raw, low, high = containers.png_chunk, "\0" .. table.concat(rows, "\0"), 1, 0
  for i = 1, #raw do
    low = (low + raw:byte(i)) % 65521
    high = (high + low) % 65521
  end
  local header = string.pack(">I4I4BBI2B", facts.width, facts.height, facts.bits, facts.colour, 0,
    facts.interlaced and 1 or 0)
  return "\x89PNG\r\n\26\n" .. chunk("IHDR", header) .. (facts.chunks or "")
    .. chunk("IDAT", "\x78\1" .. deflate(raw) .. string.pack(">I2I2", high, low)) .. chunk("IEND", "")
end

return containers
