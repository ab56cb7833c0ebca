-- Usage: mutants.lua COUNT SEED. Damages valid kernels at random, and has clang judge each that the validator refuses.
local ca = require "clarray"

local count, seed = tonumber(arg[1]), tonumber(arg[2])
-- The documented rules that are stricter than clang's.
local STRICTER = {
  ["empty initializer"] = true,
  ["truncated initializer"] = true,
  ["overlong initializer"] = true,
  ["unfilled hole"] = true,
}
local BATCH, FLAGS = 500, "-cl-std=CL1.2 -D__OPENCL_VERSION__=120 -fsyntax-only -w"
local PIECES = {
  "(", ")", "[", "]", "{", "}", ",", ";", "'", '"', "\\", "\\\n", "\n", " ", "/*", "*/", "//", "#", "##", "0", "1", "-",
  ".", "=", "*", "&", "<:", ":>", "<%", "%>", "??(", "??)", "??/", "[1] = ", "(int)", "(float2)", "sizeof ", "x", "\r",
  "\n#if 0\n", "\n#if 1\n", "\n#ifdef X\n", "\n#else\n", "\n#elif 1\n", "\n#endif\n", "\n#define X ", "\n#define X(a) ",
  "\n#undef X\n", " X ", " X(1) ", "\n#pragma x ", '_Pragma("x")', "__attribute__((aligned(8)))", "constant ", "${x}",
}

local function originals()
  local small, large = {}, {}
  for _, source in pairs((require "spec.template.valid_sources")) do
    small[#small + 1] = source
  end
  table.sort(small)
  local x = ca.range(1, 64) * 0.5
  for _, work in ipairs { x:fft(), x:sort(), x:cumsum(), ca.random.generator(1):normal(9) } do
    local report = ca.explain(work, { source = "all" }):gsub("\n// %d+%. %S+\n", "\0")
    for source in report:gmatch "\0([^\0]*)" do
      large[#large + 1] = source
    end
  end
  return small, large
end

local function pick(list)
  return list[math.random(#list)]
end

local function mutate(source, donors)
  local at, kind = math.random(0, #source), math.random(5)
  local before, after = source:sub(1, at), source:sub(at + 1)
  if kind == 1 then
    return before .. after:sub(math.random(2, 6))
  elseif kind == 2 then
    local donor = pick(donors)
    local first = math.random(#donor)
    return before .. donor:sub(first, first + math.random(30)) .. after
  elseif kind == 3 then
    local span = math.random(0, 12)
    return before .. pick(PIECES) .. after:sub(1, span) .. pick(PIECES) .. after:sub(span + 1)
  end
  return before .. pick(PIECES) .. after:sub(kind - 3)
end

local function clang_accepts(source)
  local clang = assert(io.popen("clang -x cl " .. FLAGS .. " - 2>/dev/null", "w"))
  clang:write(source)
  return clang:close() == true
end

-- Starting clang takes far longer than its work, so one process first finds the many sources with a plain error.
local function with_errors(sources)
  local folder, found = "build/mutants", {}
  assert(os.execute(("rm -rf %s && mkdir %s"):format(folder, folder)))
  for number, source in ipairs(sources) do
    assert(io.open(("%s/%d.cl"):format(folder, number), "wb")):write(source):close()
  end
  local clang <close> = assert(io.popen(([[cd %s && clang -cc1 %s \
    -isystem "$(clang -print-resource-dir)/include" -finclude-default-header \
    -fdeclare-opencl-builtins -fno-caret-diagnostics *.cl 2>&1]]):format(folder, FLAGS)))
  for line in clang:lines() do
    found[tonumber(line:match "^(%d+)%.cl:%d+:%d+: error") or 0] = true
  end
  return found
end

local small, large = originals()
for _, sources in ipairs { small, large } do
  assert(#sources > 0 and not next(with_errors(sources)), "clang refuses a kernel that was not changed")
end

math.randomseed(seed)
local refused, stricter, wrong = 0, 0, 0
for first = 1, count, BATCH do
  local sources, messages = {}, {}
  for number = first, math.min(count, first + BATCH - 1) do
    local source = pick(number % 50 == 0 and large or small)
    for _ = 1, math.random(2) do
      source = mutate(source, small)
    end
    local _, message = ca.template.validate(source)
    sources[#sources + 1], messages[#messages + 1] = message and source, message
  end
  refused = refused + #sources
  local plainly_wrong = with_errors(sources)
  for number, source in ipairs(sources) do
    if not plainly_wrong[number] and clang_accepts(source) then
      if STRICTER[messages[number]:match ": (%a+ %a+)" or ""] then
        stricter = stricter + 1
      else
        wrong = wrong + 1
        print(("%s\n%s\n"):format(messages[number], #source < 2000 and ("%q"):format(source) or ""))
      end
    end
  end
end
print(("%d mutants, %d refused; clang accepts %d that a stricter rule refuses, and %d others")
  :format(count, refused, stricter, wrong))
os.exit(wrong == 0, true)
