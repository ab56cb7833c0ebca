local ca = require "clarray"
local lfs = require "lfs"
local support = require "spec.support"
local fails, run_script = support.fails, support.run_script

local function with_folder(fn)
  local folder = os.tmpname()
  os.remove(folder)
  assert(lfs.mkdir(folder))
  local ok, message = pcall(fn, folder)
  os.execute("rm -r " .. folder)
  assert(ok, message)
end

local function assert_holds(text, output)
  assert(output:find(text, 1, true), output)
end

describe("devices", function()
  it("are listed, and chosen by number, name or table", function()
    local device = ca.device()
    assert.equal(device, ca.devices()[device.index])
    assert.is_true(#device.name > 0 and device.memory > 0 and type(device.fp64) == "boolean")
    for _, wanted in ipairs { device.index, device.name:upper(), device } do
      assert.equal(device.name, ca.set_device(wanted).name)
    end
    ca.set_device(device)
    local a = ca.ones(1)
    assert.equal(a, a:to(device))
    fails("no device matches 'abacus'; the devices are 1: ", function() ca.set_device "abacus" end)
    fails("no device matches '0'", function() ca.set_device(0) end)
  end)

  it("never stand in for the one that CLARRAY_DEVICE names", function()
    assert_holds("no device matches CLARRAY_DEVICE='abacus'", run_script("ca.ones(1)", "CLARRAY_DEVICE=abacus"))
  end)

  it("are not needed to load the module, and their absence says what to install", function()
    with_folder(function(folder)
      local output = run_script("print 'loaded' print(pcall(ca.ones, 1))", "OCL_ICD_VENDORS=" .. folder)
      assert_holds("loaded\nfalse\tones: no OpenCL platform was found: install", output)
    end)
    local driver = require "spec.device.empty_platform"
    assert_holds("offers no device: install", run_script("ca.ones(1)", "OCL_ICD_VENDORS=" .. driver))
  end)

  it("can be tuned only within what they offer", function()
    fails("unknown setting 'warp'", function() ca.tune { warp = 32 } end)
    fails("power of two", function() ca.tune { group = 3 } end)
    fails("memory must be from", function() ca.tune { memory = 1 << 60 } end)
    assert.equal("32\n", (run_script("print(ca.tune().group)", "CLARRAY_TUNE=group=32,fuse=0")))
    assert_holds("CLARRAY_TUNE: expected name=integer", run_script("ca.ones(1)", "CLARRAY_TUNE=group"))
  end)

  it("leave no global, no output and no crash behind", function()
    local output, ok = run_script [[
      package.loaded.clarray = nil
      assert(require "clarray" == ca and clarray == nil and ca.sum { 1, 2 } == 3)
      local late = ca.ones(3) + 1
      KEPT = setmetatable({}, { __gc = function() pcall(ca.sum, late) late:free() end })
    ]]
    assert.same({ "", true }, { output, ok })
  end)
end)

describe("the disk cache", function()
  local function builds(folder, operator)
    local source = "io.write((ca.array { 6 } %s 2)[1], ' in ', ca.stats().builds)"
    return (run_script(source:format(operator), "CLARRAY_CACHE_DIR=" .. folder))
  end

  it("spares the second process its build, but never gives it old or damaged code", function()
    with_folder(function(folder)
      assert.same({ "8 in 1", "8 in 0", "4 in 1" }, { builds(folder, "+"), builds(folder, "+"), builds(folder, "-") })
      for name in lfs.dir(folder) do
        local file = name:find "^%x" and io.open(folder .. "/" .. name, "r+b")
        if file then
          file:seek("set", 100)
          file:write "damaged"
          file:close()
        end
      end
      assert.same({ "8 in 1", "8 in 0" }, { builds(folder, "+"), builds(folder, "+") })
    end)
  end)

  it("is shared by processes that race to fill it", function()
    with_folder(function(folder)
      local script = [[ca = require "clarray" io.write((ca.array { 6 } + 2)[1], " ")]]
      local start = ("CLARRAY_CACHE_DIR=%s %s -e '%s' & "):format(folder, os.getenv "LUA" or "lua5.4", script)
      local processes <close> = assert(io.popen(("(%s wait; ls %s | wc -l) 2>&1"):format(start:rep(6), folder)))
      assert.equal(("8 "):rep(6) .. "1\n", processes:read "a")
      assert.equal("8 in 0", builds(folder, "+"))
    end)
  end)

  it("rebuilds an entry that is cut short or empty, and does without one that is a folder", function()
    with_folder(function(folder)
      builds(folder, "+")
      for _, damage in ipairs { "truncate -s -1 $f", "truncate -s 0 $f", "rm $f && mkdir $f" } do
        assert(os.execute(("for f in %s/*; do %s; done"):format(folder, damage)))
        assert.equal("8 in 1", builds(folder, "+"))
      end
    end)
  end)

  it("drops its oldest entries beyond its bound, and no other file", function()
    with_folder(function(folder)
      for _, name in ipairs { "0.clarray-program", "notes" } do
        local file = assert(io.open(folder .. "/" .. name, "wb"))
        file:seek("set", 300 << 20)
        file:write "x"
        file:close()
        lfs.touch(folder .. "/" .. name, 1, 1)
      end
      assert.same({ "8 in 1", "8 in 0" }, { builds(folder, "+"), builds(folder, "+") })
      assert.is_nil(lfs.attributes(folder .. "/0.clarray-program"))
      assert.truthy(lfs.attributes(folder .. "/notes"))
    end)
  end)

  it("is done without where it cannot be written", function()
    assert.equal("8 in 1", builds("/dev/null/cache", "+"))
  end)
end)
