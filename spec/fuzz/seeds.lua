-- Usage: seeds.lua FOLDER. Writes the first inputs of each fuzzer to FOLDER/NAME.corpus.
local seeds = {
  template = {
    '#include "self"\n${T} a[${n}] = {${e}${lines}};',
    "kernel void k(global const ${T}4 *a, local int *b, struct s c) {}\n/tmp/a.cl:1:2: error: no\n<kernel>:2:9: error:",
  },
  npy_header = {
    "{'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), }",
    '{"descr": ">c16", "fortran_order": True, "shape": (5L,)}',
    "{'descr': '|b1', 'fortran_order': False, 'shape': (0, 1099511627776)}",
  },
  translator = {
    "local row = M[x] V[y] = row[1] + #V + M.shape[2] return x",
    "local function inner(a) return a * x + T.R + T[1] + #T end return F(inner(y), B and I or nil)",
    "for i = 1, x, 2 do while y > 0.5 do y = math.floor(y / 2) end end return y // 3, x ~ 5 << 2",
    "repeat x = x % 7 - 1 if x == 2 or not B then goto done end until x < y ::done:: return x <= y",
    "return math.max(math.modf(x ^ y)), math.tointeger(y) or math.ult(x, 3) and 1 or -math.huge",
    "local a, b = x, y return a + b\0\1\34\1\0\1\2\46\0\1\6",
  },
}
for _, source in pairs((require "spec.template.valid_sources")) do
  table.insert(seeds.template, source)
end

for name, inputs in pairs(seeds) do
  local folder = ("%s/%s.corpus"):format(arg[1], name)
  assert(os.execute("mkdir -p " .. folder))
  for number, input in ipairs(inputs) do
    assert(io.open(("%s/seed-%d"):format(folder, number), "wb")):write(input):close()
  end
end
