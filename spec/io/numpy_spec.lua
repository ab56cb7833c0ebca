local ca = require "clarray"
local containers = require "spec.io.containers"
local scratch = require "spec.io.scratch"
local support = require "spec.support"
local npy, pack, zip = containers.npy, containers.pack, containers.zip
local load, refuses, save = scratch.load, scratch.refuses, scratch.save

local codes = {
  bool = "b1", int8 = "i1", int16 = "i2", int32 = "i4", int64 = "i8", uint8 = "u1", uint16 = "u2", uint32 = "u4",
  uint64 = "u8", float32 = "f4", float64 = "f8", complex64 = "c8", complex128 = "c16",
}

-- Two elements, and their bytes.
local function sample(dtype, order)
  local code = codes[dtype]
  if dtype == "bool" then
    return { true, false }, "\1\0"
  elseif code:find "c" then
    return { { re = 1, im = 2 }, { re = 3, im = -4 } }, pack(order .. (code == "c8" and "f" or "d"), { 1, 2, 3, -4 })
  end
  local values = { 100, code:find "u" and 3 or -3 }
  return values, pack(order .. (({ f4 = "f", f8 = "d" })[code] or code:gsub("u", "I")), values)
end

local three = npy("<i4", "(3,)", pack("<i4", { 1, 2, 3 }))

describe(".npy", function()
  it("loads every dtype in either byte order and every version", function()
    for i, dtype in ipairs(support.dtypes) do
      for _, order in ipairs { "<", ">" } do
        local values, bytes = sample(dtype, order)
        local array = assert(load(".npy", npy(order .. codes[dtype], "(2,)", bytes, { version = i % 3 + 1 })))
        assert.equal(dtype, array.dtype)
        support.same(values, array)
      end
    end
  end)

  it("saves every dtype as the format has it", function()
    for _, dtype in ipairs(support.dtypes) do
      local values, bytes = sample(dtype, "<")
      local descr = (#bytes == 2 and "|" or "<") .. codes[dtype]
      assert.equal(npy(descr, "(2,)", bytes), save(".npy", ca.array(values, { dtype = dtype })))
    end
  end)

  it("loads Fortran order, and saves any view in C's", function()
    local array = load(".npy", npy("|i1", "(2, 3)", "\1\2\3\4\5\6", { fortran = true }))
    support.same({ { 1, 3, 5 }, { 2, 4, 6 } }, array)
    assert.equal(npy("|i1", "(2, 3)", "\1\3\5\2\4\6"), save(".npy", array))
    assert.equal(npy("|i1", "(2,)", "\5\6"), save(".npy", array:transpose()[3]))
  end)

  it("has empty arrays and arrays of no axes", function()
    for shape, bytes in pairs { ["(0, 3)"] = "", ["()"] = "\7" } do
      assert.equal(npy("|u1", shape, bytes), save(".npy", load(".npy", npy("|u1", shape, bytes))))
    end
  end)

  it("widens float16, and narrows float64 where the device has none", function()
    local halves = pack(">I2", { 0x3C00, 0xC100, 0x0001, 0x7BFF, 0xFC00, 0x7E00 })
    support.same({ 1, -2.5, 2 ^ -24, 65504, -math.huge, 0 / 0 }, load(".npy", npy(">f2", "(6,)", halves)))
    support.tuned({ fp64 = false }, function()
      local array = load(".npy", npy("<f8", "(2,)", pack("<d", { 0.1, 2 })))
      assert.same({ "float32", { support.to_float32(0.1), 2 } }, { array.dtype, array:totable() })
    end)
  end)

  it("converts to the dtype that is asked for", function()
    assert.equal("float32", load(".npy", three, { dtype = "float32" }).dtype)
  end)

  it("moves arrays of many chunks", function()
    local count = 1100003
    local bytes = npy(">i4", ("(%d,)"):format(7 * count // 3), pack(">i4", { 1, 2, 3, 4, 5, 6, 7 }):rep(count // 3 + 1))
    local array = assert(load(".npy", bytes))
    local swapped = pack("<i4", { 1, 2, 3, 4, 5, 6, 7 }):rep(count // 3 + 1)
    assert.is_true(swapped:sub(1, 4 * #array) == save(".npy", array):sub(129))
    local halves = load(".npy", npy("<f2", ("(%d,)"):format(2 * count), ("\0\x3C\0\x40"):rep(count)))
    assert.is_true(pack("f", { 1, 2 }):rep(count) == halves:tobytes())
  end)

  it("refuses a file wherever it is cut", function()
    for length = 0, #three - 1 do
      refuses("%.npy: truncated", load(".npy", three:sub(1, length)))
    end
  end)

  it("allocates nothing for a header that claims too much", function()
    local growth = support.counted(function()
      refuses("needs 4000000000 bytes, but the file holds 2", load(".npy", npy("<f4", "(1000000000,)", "ab")))
      refuses("truncated", load(".npy", npy("<f4", "(4294967296, 4294967296)", "")))
      refuses("truncated", load(".npy", "\x93NUMPY\2\0\255\255\255\255{"))
    end)
    assert.equal(0, growth.bytes_peak)
  end)

  it("names what it can't load", function()
    refuses("pickled Python objects", load(".npy", npy("|O", "(1,)", "")))
    refuses("strings %('U5'%)", load(".npy", npy("<U5", "(0,)", "")))
    refuses("records", load(".npy", npy("[('a', '<i4')]", "(0,)", "")))
    refuses("more than 8 axes", load(".npy", npy("|u1", "(1, 1, 1, 1, 1, 1, 1, 1, 1)", "\0")))
    refuses("no valid 'shape'", load(".npy", npy("|u1", "(-1,)", "")))
    refuses("version 4", load(".npy", npy("|u1", "(0,)", "", { version = 4 })))
    refuses("name it %.npz", load(".npy", zip { { "a.npy", three } }))
  end)
end)

describe(".npz", function()
  if scratch.lacks ".npz" then
    return pending "libzip is not installed"
  end

  it("loads stored and deflated arrays, and passes over other members", function()
    local arrays = load(".npz", zip { { "a.npy", three }, { "größe.npy", three, deflated = true }, { "notes", "" } })
    assert.same({ { 1, 2, 3 }, { 1, 2, 3 } }, { arrays.a:totable(), arrays["größe"]:totable() })
    assert.is_nil(arrays.notes)
  end)

  it("loads only the names that are listed", function()
    local bytes = zip { { "a.npy", three }, { "b.npy", npy("|O", "()", "") } }
    refuses("b%.npy: it holds pickled", load(".npz", bytes))
    support.same({ 1, 2, 3 }, load(".npz", bytes, { names = { "a" } }).a)
    refuses("no array is named 'c'", load(".npz", bytes, { names = { "c" } }))
  end)

  it("saves each array as a member", function()
    local array = load(".npy", three)
    local bytes = save(".npz", { array, ["=x y"] = ca.zeros(0) })
    assert.truthy(bytes:find(three, 1, true))
    local arrays = load(".npz", bytes)
    assert.same({ { 1, 2, 3 }, {} }, { arrays.arr_0:totable(), arrays["=x y"]:totable() })
  end)

  it("compresses on request", function()
    local bytes = ("abcdefg"):rep(1000000)
    local archive = save(".npz", { a = ca.frombytes(bytes, { dtype = "uint8" }) }, { compress = true })
    assert.is_true(#archive < #bytes / 100 and load(".npz", archive).a:tobytes() == bytes)
  end)

  it("refuses a cut, a wrong checksum and a false size", function()
    local bytes = zip { { "a.npy", three } }
    for length = 0, #bytes - 1 do
      refuses("%.npz: ", load(".npz", bytes:sub(1, length)))
    end
    refuses("a%.npy: damaged: CRC", load(".npz", (bytes:gsub("\1\0\0\0\2\0\0\0", "\9\0\0\0\2\0\0\0"))))
    refuses("more than the file holds", load(".npz", zip { { "a.npy", three, deflated = true, claimed = 1 << 31 } }))
  end)

  it("raises an error for misuse", function()
    support.fails("save: a .npz file takes a table", function() ca.save("a.npz", ca.zeros(1)) end)
    support.fails("at least one array", function() ca.save("a.npz", {}) end)
    support.fails("outside the archive", function() ca.save("a.npz", { ["../a"] = { 1 } }) end)
    support.fails("two arrays are named 'arr_0'", function() ca.save("a.npz", { { 1 }, arr_0 = { 2 } }) end)
  end)
end)

describe("save", function()
  it("replaces a file's contents, but keeps its mode and links to it", function()
    local folder <close> = scratch.folder()
    folder:run "echo old >a.npy && chmod 640 a.npy && ln -s a.npy link.npy"
    assert.is_true(ca.save(folder.path .. "/link.npy", { 4 }))
    support.same({ 4 }, ca.load(folder.path .. "/a.npy"))
    assert.equal("-rw-r----- a.npy\nlrwxrwxrwx link.npy\n", folder:run "stat -c '%A %n' $(ls -A)")
  end)

  for _, extension in ipairs { ".npy", ".npz", ".csv", ".png", ".wav", ".flac" } do
    it("leaves an old " .. extension .. " as it was when writing fails", function()
      if scratch.lacks(extension) then
        return pending "its library is not installed"
      end
      local folder <close> = scratch.folder()
      folder:run("echo old >a" .. extension)
      local output = support.run_script(([[
        local path, bytes = %q, {}
        for i = 1, 5000 do bytes[i] = string.pack("j", math.random(0)) end
        local dtype = path:find "png$" and "uint16" or "int16"
        local a = ca.frombytes(table.concat(bytes), { dtype = dtype, shape = { 10000, 2 } })
        local is_sound = path:find "wav$" or path:find "flac$"
        print(ca.save(path, path:find "npz$" and { a } or a, is_sound and { rate = 8000 } or nil))
      ]]):format(folder.path .. "/a" .. extension), "trap '' XFSZ; ulimit -f 64;")
      assert.matches("nil\t.*/a%" .. extension .. ": ", output)
      assert.equal("a" .. extension .. "\nold\n", folder:run "ls -A; cat a.*")
    end)
  end

  it("reports a path that can't be written as io.open does", function()
    assert.same({ nil, (select(2, io.open("no/such/a.npy", "w"))) }, { ca.save("no/such/a.npy", { 1 }) })
    support.fails("save: a .npy file takes no options", function() ca.save("a.npy", { 1 }, { rate = 1 }) end)
  end)
end)
