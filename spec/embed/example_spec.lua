local programs = require "spec.embed.programs"

local FRAMES = 1024

local function write(path, text)
  local file = assert(io.open(path, "wb"))
  assert(file:write(text))
  file:close()
end

describe("the example host", function()
  local folder

  -- A copy, built from the installed files alone.
  lazy_setup(function()
    folder = programs.output "mktemp -d":match "[^\n]+"
    programs.passes((([[(export MAKEFLAGS= PKG_CONFIG_PATH="@/prefix/lib/pkgconfig:$PKG_CONFIG_PATH" &&
      make -s install PREFIX=@/prefix && cp -r examples/host @ && make -s -C @/host)]]):gsub("@", folder)))
  end)

  lazy_teardown(function()
    os.execute("rm -r " .. folder)
  end)

  it("could be C++, with the static library", function()
    write(folder .. "/host.cpp", [[
      #include <clarray.h>
      #include <lua.hpp>
      int main() {
        lua_State *L = luaL_newstate();
        luaL_openlibs(L);
        luaL_requiref(L, "clarray", luaopen_clarray, 0);
        float in[] = {1, 2}, out[2] = {};
        clarray_layout layout = clarray_vector(CLARRAY_FLOAT32, 2);
        bool failed = clarray_push(L, in, 8, &layout) || clarray_read(L, -1, layout.dtype, out, 8);
        lua_close(L);
        return failed || out[1] != 2;
      }
    ]])
    programs.passes((([[(cd @ && export PKG_CONFIG_PATH="@/prefix/lib/pkgconfig:$PKG_CONFIG_PATH" &&
      c++ -std=c++11 -pedantic -Wall -Wextra host.cpp $(pkg-config --static --cflags --libs clarray |
        sed 's|-lclarray|prefix/lib/libclarray.a|') && ./a.out)]]):gsub("@", folder)))
  end)

  it("adds the echo that its filter describes, to the last frame", function()
    local delay, input = 1500, {}
    for i = 1, 3 * FRAMES + 100 do
      input[i] = math.sin(i * i)
    end
    local format = ("f"):rep(#input)
    write(folder .. "/in", format:pack(table.unpack(input)))
    local bytes = programs.output(("(cd %s && host/livefilter host/echo.lua 1 6000 <in 2>log)"):format(folder))
    assert.equal(4 * #input, #bytes)
    local output = { format:unpack(bytes) }
    for i, sample in ipairs(input) do
      local growth = math.exp(3 * (sample + 0.5 * (input[i - delay] or 0)))
      assert.near((growth - 1) / (growth + 1), output[i], 1e-5)
    end
  end)

  it("reloads a changed script, and plays on through its errors", function()
    write(folder .. "/live.lua", "")
    assert(os.execute("mkfifo " .. folder .. "/out"))
    local input = assert(io.popen(("cd %s && host/livefilter live.lua 1 >out 2>log"):format(folder), "w"))
    local output = assert(io.open(folder .. "/out", "rb"))
    local steps = {
      { "return function(x) return x * 2 end", 2, "loaded" },
      { "return function(x", 2, "live.lua:1:" },
      { "return 5", 2, "must return a function" },
      { "return function(x) return x * 3 end", 3, "loaded" },
      { "return function() error 'oops' end", 1, "live.lua:1: oops" },
      { "return function(x) return x[{ { 1, 9 } }] end", 1, "shape {9, 1} takes 36 bytes" },
      { "return function() while true do pcall(function() while true do end end) end end", 1, "ran too long" },
      { "return function() return ca.ones(1e9):eval() end", 1, "quota" },
      { "return function() return ('x'):rep(1e9) end", 1, "not enough memory" },
      { "return function() return ca.load 'a.wav' end", 1, "restricted mode" },
      { "io.open 'a.wav'", 1, "global 'io'" },
      { "return function(x) return x * 4 end", 4, "loaded" },
    }
    for _, step in ipairs(steps) do
      write(folder .. "/next.lua", step[1])
      assert(os.rename(folder .. "/next.lua", folder .. "/live.lua"))
      input:write(("f"):pack(1):rep(FRAMES)):flush()
      assert(output:read(4 * FRAMES) == ("f"):pack(step[2]):rep(FRAMES), step[1])
    end
    assert.is_true(input:close())
    output:close()
    local log, at = programs.output("cat " .. folder .. "/log"), 1
    for _, step in ipairs(steps) do
      at = assert(log:find(step[3], at, true), step[3] .. " is not in:\n" .. log) + 1
    end
  end)
end)
