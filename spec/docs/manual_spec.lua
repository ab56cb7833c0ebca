-- Runs the examples of the README and of docs/, and follows their links.
local ca = require "clarray"
local folder = require "spec.support.folder"
local samples = require "spec.docs.samples"
require "spec.support"

local function without_spaces(text)
  return (text:gsub("%s", ""))
end

-- Gives what the source prints.
local function run(source, name, globals)
  local printed = {}
  globals.ca = ca
  function globals.print(...)
    for i = 1, select("#", ...) do
      printed[#printed + 1] = tostring((select(i, ...)))
    end
  end
  assert(load(source, "=" .. name, "t", setmetatable(globals, { __index = _G })))()
  return table.concat(printed, "\n")
end

local function check_lua_block(source, name)
  local _ <close> = samples.enter()
  local printed = run(source, name, {})
  local rest = without_spaces(printed)
  for claim in source:gmatch "%-%->([^\n]*)" do
    local _, last = rest:find(without_spaces(claim), 1, true)
    assert(last, ("expected '%s' in:\n%s"):format(claim, printed))
    rest = rest:sub(last + 1)
  end
end

local C_PROGRAM = [[
#include <clarray.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>
int main(void) {
%s
  fputs(clarray_error(L), stderr);
  lua_close(L);
}
]]

-- A page's C blocks are one program, which must meet no error.
local function check_c_blocks(blocks)
  local _ <close> = folder.enter()
  folder.write("main.c", C_PROGRAM:format(table.concat(blocks)))
  local build = "${CC:-cc} -I'%s/src' main.c '%s/build/clarray.so' $(pkg-config --cflags --libs lua5.4)"
  local process = assert(io.popen(("(%s && ./a.out) 2>&1"):format(build:format(folder.root, folder.root))))
  assert.same({ "", true }, { process:read "a", (process:close()) })
end

local function has_heading(text, anchor)
  for heading in ("\n" .. text):gmatch "\n#+ ([^\n]+)" do
    if heading:lower():gsub("[^%w _-]", ""):gsub(" ", "-") == anchor then
      return true
    end
  end
end

local function check_links(page, text)
  for path, anchor in text:gsub("```.-```", ""):gsub("%b``", ""):gmatch "%]%(([^:#)]*)#?([^:)]*)%)" do
    path = path == "" and page or page:gsub("[^/]*$", "", 1) .. path
    local target = folder.read(path)
    assert(anchor == "" or has_heading(target, anchor), ("%s has no heading #%s"):format(path, anchor))
  end
end

for page in assert(io.popen "find . docs -maxdepth 1 -name '*.md' | sort"):lines() do
  local text, c_blocks = folder.read(page), {}
  describe(page, function()
    for start, language, source in text:gmatch "()```(%w*)\n(.-)```" do
      local name = ("%s:%d"):format(page, select(2, text:sub(1, start):gsub("\n", "")) + 1)
      if language == "lua" then
        it("has a working example at " .. name, function()
          check_lua_block(source, name)
        end)
      end
      c_blocks[#c_blocks + 1] = language == "c" and source or nil
    end
    if #c_blocks > 0 then
      it("has working examples in C", function()
        check_c_blocks(c_blocks)
      end)
    end
    it("has no broken link", function()
      check_links(page, text)
    end)
  end)
end

it("each translation in docs/coming-from.md is accepted", function()
  local text, count = folder.read "docs/coming-from.md", 0
  local _ <close> = samples.enter()
  for cell in text:gmatch "\n|[^\n]-| (`[^\n]*) |" do
    for source in cell:gmatch "`(.-)`" do
      local arrays = { x = ca.array { 3, -1, 4, 2 }, m = ca.array { { 1, 2 }, { 3, 4 } }, i = ca.array { 2, 1 } }
      run(load(source) and source or "return " .. source, source, arrays)
      count = count + 1
    end
  end
  assert.is_true(count > 0)
end)
