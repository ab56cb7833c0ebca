local scratch = require "spec.io.scratch"
local support = require "spec.support"

describe("the child of a fork", function()
  it("gets an error for any use of a device, and leaves its parent's work alone", function()
    local output, ok = support.run_script [[
      local stored = ca.array { 1, 2 }
      local pending, queued = ca.range(1, 3) * 2, (ca.range(1, 1 << 20) * 2):eval()
      print(require "spec.faults.fork"(function()
        for _, use in ipairs {
          ca.sync,
          function() return ca.ones(1) end,
          function() return stored[1] end,
          function() stored[1] = 5 end,
          function() return pending:totable() end,
        } do
          local _, message = pcall(use)
          assert(message:find "OpenCL does not work in the child of a fork", message)
        end
      end), stored[1], pending[3], queued[-1])
    ]]
    assert.same({ "0\t1\t6\t2097152\n", true }, { output, ok })
  end)

  it("can use a device if its parent has not", function()
    local output = support.run_script 'print(require "spec.faults.fork"(function() print(ca.sum { 1, 2 }) end))'
    assert.equal("3\n0\n", output)
  end)
end)

describe("a plug-in with a C++ library of its own", function()
  local PLUGIN = [[
    #include <sstream>
    extern "C" int start(void *) { std::ostringstream text; text << 1.5 << 7; return text.str() != "1.57"; }]]
  local LOAD = 'assert(package.loadlib("%s/plugin.so", "start"))()\n'
  local TRANSFORM = [[
    local ca = require "clarray"
    local ok, z = pcall(function() return ca.ifft(ca.ones(64, { dtype = "complex64" }), { engine = %q })[1] end)
    print(ok and z.re or z)]]

  it("gives right results or is named in the error, and spoils no cache", function()
    local folder <close> = scratch.folder()
    local function run(source, environment)
      assert(io.open(folder.path .. "/main.lua", "w")):write(source):close()
      return folder:run(("%s %s main.lua 2>err"):format(environment or "", os.getenv "LUA" or "lua5.4"))
    end
    assert(io.open(folder.path .. "/plugin.cc", "w")):write(PLUGIN):close()
    assert.equal("", folder:run "c++ -shared -fPIC -static-libstdc++ -o plugin.so plugin.cc 2>&1")
    for _, engine in ipairs { "templates", "clfft" } do
      local plugin, transform = LOAD:format(folder.path), TRANSFORM:format(engine)
      for _, environment in ipairs { "XDG_CACHE_HOME=$PWD", "", "POCL_CACHE_DIR=$PWD/pocl", "" } do
        local output = run(plugin .. transform, environment)
        assert(output == "1.0\n" or output:find "plugin.so holds a C%+%+ library", output .. folder:run "cat err")
        assert.equal("1.0\n", run('require "clarray"\n' .. plugin .. transform))
      end
    end
  end)
end)
