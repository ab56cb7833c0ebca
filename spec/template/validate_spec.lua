local ca = require "clarray"
local core = require "spec.template.core"
local validate = ca.template.validate

local function first_line(source)
  local ok, message = validate(source)
  assert.is_nil(ok)
  return message:match "[^\n]*"
end

describe("template.validate", function()
  it("refuses a twiddle table that was cut off, and names the bracket left open", function()
    local ok, message = validate "// twiddles\n__constant float2 twiddles[] = { (float2)(};\n"
    assert.is_nil(ok)
    assert.equal(
      "source:2:43: expected ')' but found '}': unclosed '(' opened at source:2:42\n"
        .. "__constant float2 twiddles[] = { (float2)(};\n"
        .. "                                          ^",
      message
    )
  end)

  for name, source in pairs(require "spec.template.valid_sources") do
    it("accepts " .. name, function()
      assert(core.compile(source))
      assert.same({ true }, { validate(source) })
    end)
  end

  -- The @ marks the place that the message must give.
  local faults = {
    { "void f(void) @{ if (1) {}", "unclosed '{'" },
    { "void f(void) {}\n@}", "unmatched '}'" },
    { "int a = b[(1@];", "expected ')' but found ']'" },
    { "int a<:2@%>;", "expected ']' but found '}'" },
    { "#define F(a, b) a\nvoid f() { F(1, 2; @}\nvoid g() { int a, b; }", "unclosed '('" },
    { "#define END }\nint a = (1 @END", "expected ')'" },
    { "#ifndef GUARD\n#define GUARD\nint a = @(1;\n#endif", "unclosed '('" },
    { "#if 1 + 1 == 3\n#elif 2 > 1\n@]\n#else\n#endif", "unmatched ']'" },
    { "#ifdef cl_a\nvoid f() @{\n#else\nvoid g() {\n#endif", "unclosed '{'" },
    { "#ifdef cl_a\nint a[1];\n#endif\n@)", "unmatched ')'" },
    { "int a = \\\r\n  1 \\\n@);", "unmatched ')'" },
    { "int a; /* */ @/*/ b", "unclosed comment" },
    { "#if 0\n@/* a\n#endif", "unclosed comment" },
    { 'char *s = @"a\\";\n"', "unclosed string" },
    { "char c = @'a;", "unclosed character literal" },
    { "@#if 1\n#if 0\n#endif", "unclosed #if" },
    { "int a;\n  @#endif", "#endif without #if" },
    { "@#else", "#else without #if" },
    { "#if 1\n#else\n@#elif 1\n#endif", "#elif after #else" },
    { "@${T} a;", "unfilled hole ${T}" },
    { "#define N x@${size}", "unfilled hole ${size}" },
    { "int a[] = @{ /* none */ };", "empty initializer" },
    { "int a[2][1] = {{1}, @{}};", "empty initializer" },
    { "int a = @;", "empty initializer" },
    { "int a[] = {1, @, 2};", "missing element in initializer" },
    { "int a[] = {@,};", "missing element in initializer" },
    { "#define F(x) x\nint a[] = {F(1),@, 2};", "missing element in initializer" },
    { "int a[] = {1 @2};", "missing comma in initializer" },
    { "int a[] = {1, -@};", "truncated element" },
    { "float a[] = {1.5e@};", "truncated element" },
    { "float2 a[] = {(float2)@};", "truncated element" },
    { "constant int a[3] = @{1, -2};", "truncated initializer of 'a': expected 3 elements, found 2" },
    { "__constant float2 a[2] = @{(float2)(1, 0)};", "expected 2 elements, found 1" },
    { "constant int a[2][2] = {{1, 2}, @{3}};", "expected 2 elements, found 1" },
    { "constant int a[2][2] = @{0, 0, 0};", "expected 4 elements, found 3" },
    { "#define N 2\nconstant T a[2 * N] = @{1, 2};", "expected 4 elements, found 2" },
    { "float a[2] = @{0,5f, 1};", "overlong initializer of 'a': expected 2 elements, found 3" },
    { "int a[1] __attribute__((aligned(8))) = @{x, y};", "expected 1 elements, found 2" },
    { "#define ROW 1, 2\nint a[3] = @{ROW, ROW};", "expected 3 elements, found 4" },
    { "struct s a[1] = @{{1}, {2}};", "overlong initializer" },
    { "float2 v = @{1, 2, 3};", "expected 2 components, found 3" },
    { "x = @(float2)(1,25e-01f, 0);", "vector literal of float2: expected 2 components, found 3" },
    { "x = @(float4)(1, 2 * 3, -4);", "expected 4 components, found 3" },
    { "x = @(uchar3)(a, b, c, d);", "expected 3 components, found 4" },
    { "x = @(int8)((int4)(1), (int2)(1, 2));", "expected 8 components, found 6" },
    { "#define T double2\nx = @(T)(1, 2, 3);", "vector literal of double2" },
    { "x = (float2)@();", "empty vector literal" },
    { "x = (float2)(1, @);", "missing element in vector literal" },
  }

  for _, fault in ipairs(faults) do
    it("refuses " .. fault[1]:gsub("%s+", " "), function()
      local before, after = fault[1]:match "(.*)@(.*)"
      local line = select(2, before:gsub("\n", "")) + 1
      local message = first_line(before .. after)
      assert.equal(("source:%d:%d"):format(line, #before:match "[^\n]*$" + 1), message:match "%S*%d")
      assert.matches(fault[2], message, 1, true)
    end)
  end

  it("refuses a table wherever it is cut off", function()
    local source = "constant float2 t[2] = {(float2)(1.0f, -0x1p-1f), (float2)(0.5f, 1e-3f)};"
    assert.is_true(validate(source))
    for length = source:find "{", #source - 3 do
      assert.is_nil((validate(source:sub(1, length))))
      assert.is_nil((validate(source:sub(1, length) .. "};")))
    end
  end)

  it("shows only the part of a long line around the caret", function()
    local _, message = validate(("é;"):rep(5000) .. "]" .. ("é;"):rep(5000))
    local shown, caret = message:match "\n(.*)\n(.*)"
    assert.is_true(#shown < 140)
    assert.equal(utf8.len(shown:match "^(.*)%]") + 1, #caret)
  end)

  it("reads past a zero byte", function()
    assert.matches("source:1:8: unmatched", first_line "int a;\0)")
  end)

  it("refuses sources past its limits", function()
    assert.is_true(validate(("("):rep(256) .. (")"):rep(256)))
    assert.matches("1:257: brackets are nested more than 256 deep", first_line(("("):rep(1e6)))
    assert.matches("129:1: #if is nested more than 128 deep", first_line(("#if 1\n"):rep(1e5)))
    assert.matches("limit of 16777216 bytes", first_line((" "):rep((16 << 20) + 1)))
  end)

  it("takes linear time on sources made to be slow", function()
    local doubling = { "#define M0 x\n" }
    for i = 1, 30 do
      doubling[i + 1] = ("#define M%d M%d M%d\n"):format(i, i - 1, i - 1)
    end
    local sources = {
      table.concat(doubling) .. ("M30 "):rep(1e5),
      "#define BIG " .. ("x "):rep(1e5) .. "\n" .. ("BIG "):rep(1e5),
      "constant int a[] = " .. ("{"):rep(200) .. ("1,"):rep(3e5) .. ("}"):rep(200) .. ";",
      ("#ifdef cl_a\n"):rep(100) .. ("f(x);"):rep(1e5) .. ("\n#endif"):rep(100),
      ("a\\\n"):rep(3e5),
      "#if " .. ("-("):rep(2e5) .. "\n#endif",
    }
    for _, source in ipairs(sources) do
      local started = os.clock()
      assert.is_true(validate(source))
      assert.is_true(os.clock() - started < 2)
    end
  end)

  it("raises an error for an argument that is no string", function()
    assert.error_matches(function() validate {} end, "validate: .*string")
  end)
end)
