local ca = require "clarray"
local support = require "spec.support"
local same, fails, list = support.same, support.fails, support.list

local SCALE = "kernel void scale(global ${T} *a, ${T} factor) { a[get_global_id(0)] *= factor; }"
local scale = ca.kernel { name = "scale", source = SCALE, params = { T = "float" } }
local add = ca.kernel {
  source = [[
    typedef float real;
    #define INPUT __global const real *restrict
    kernel void add(global real *const sum, INPUT a, __constant float b[]) {
      size_t i = get_global_id(0);
      sum[i] = a[i] + b[i];
    }]],
}

local function floats(values)
  return ca.array(values, { dtype = "float32" })
end

describe("ca.kernel", function()
  it("runs exactly `global` work-items, whatever the group", function()
    local a = ca.ones(200, { dtype = "float32" })
    scale:run({ global = 100, group = 64 }, a, 2.5)
    scale:run({ global = 0 }, a, 7)
    same(list(200, function(i)
      return i <= 100 and 2.5 or 1
    end), a)
  end)

  it("covers several axes", function()
    local grid = ca.kernel {
      source = [[kernel void grid(global int *m, unsigned int width) {
        m[get_global_id(1) * width + get_global_id(0)] += 10 * get_global_id(1) + get_global_id(0);
      }]],
    }
    local m = ca.zeros({ 3, 3 }, { dtype = "int32" })
    grid:run({ global = { 3, 3 } }, m, 3)
    same({ { 0, 1, 2 }, { 10, 11, 12 }, { 20, 21, 22 } }, m)
  end)

  it("takes a generic type from its argument", function()
    local generic = ca.kernel { source = SCALE, generic = "T" }
    for _, dtype in ipairs { "int16", "float32", "int16" } do
      local a = ca.array({ 3 }, { dtype = dtype })
      generic:run({ global = 1 }, a, -2)
      same({ -6 }, a)
    end
    fails("argument 2 (uchar factor): 300 does not fit in uint8", function()
      generic:run({ global = 1 }, ca.zeros(1, { dtype = "uint8" }), 300)
    end)
    fails("is a global pointer to the generic ${U}", function()
      ca.kernel { source = SCALE, generic = { "T", "U" } }
    end)
  end)

  it("writes through views, and reads pending arrays, broadcasts and tables", function()
    local m = floats { { 1, 2, 3 }, { 4, 5, 6 } }
    scale:run({ global = 1 }, m[2], 10)
    add:run({ global = 2 }, m[{ {}, 2 }], m[{ {}, 3 }] * 2, { 0.5, 0.25 })
    same({ { 1, 6.5, 3 }, { 40, 12.25, 6 } }, m)
    add:run({ global = 2 }, m[{ {}, 1 }], m[{ {}, 1 }], floats({ 1 }):broadcast_to(2))
    same({ 2, 41 }, m[{ {}, 1 }])
  end)

  it("leaves earlier expressions their old values", function()
    local a = floats { 1 }
    local before = a + 1
    scale:run({ global = 1 }, a, 5)
    same({ { 2 }, { 5 } }, { before:totable(), a:totable() })
  end)

  it("takes any byte but 0 in a bool array as true", function()
    local flag = ca.kernel { source = "kernel void f(global uchar *m) { m[get_global_id(0)] = get_global_id(0) & 6; }" }
    local whole, longer = ca.zeros(5, { dtype = "bool" }), ca.zeros(6, { dtype = "bool" })
    for _, mask in ipairs { whole, longer[{ { 2, 6 } }] } do
      flag:run({ global = 5 }, mask)
      assert.equal("\0\0\1\1\1", mask:tobytes())
    end
  end)

  it("refuses #include, since no cache would see a change to the file", function()
    local kernel = "kernel void f(void) {}\n"
    for _, source in ipairs { '#include "a.h"\n' .. kernel, kernel .. "#include <a.h>" } do
      fails("can't #include a file", function()
        ca.kernel { source = source }
      end)
    end
  end)

  it("builds once", function()
    local a = floats { 1 }
    scale:run({ global = 1 }, a, 2)
    local again = ca.kernel { source = SCALE, params = { T = "float" } }
    assert.equal(0, support.counted(function()
      again:run({ global = 1 }, a, 3)
    end).programs)
    same({ 6 }, a)
  end)

  it("passes local memory, vectors and structs to one of several kernels", function()
    local source = [[
      typedef struct { int add, times; } pair;
      kernel void other(void) {}
      __kernel __attribute__((reqd_work_group_size(4, 1, 1)))
      void turn(global float2 *z, local float2 *held, float2 shift, pair p) {
        held[get_local_id(0)] = z[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        z[get_global_id(0)] = (held[3 - get_local_id(0)] + shift) * (float)p.times + (float)p.add;
      }]]
    local turn = ca.kernel { name = "turn", source = source }
    local z, pair = ca.array({ 1, 2, 3, 4 }, { dtype = "complex64" }), string.pack("i4i4", 1, 2)
    turn:run({ global = 4 }, z, 4, ca.complex(0, 1), pair)
    same({ { 9, 7, 5, 3 }, { 3, 3, 3, 3 } }, { z:real():totable(), z:imag():totable() })
    for message, call in pairs {
      ["global {3} is not a multiple of group {4}"] = { { global = 3 }, z, 4, { 0, 0 }, pair },
      ["turn requires group {4}"] = { { global = 4, group = 2 }, z, 4, { 0, 0 }, pair },
      ["of local memory, and"] = { { global = 4 }, z, 1 << 26, { 0, 0 }, pair },
      ["must be the length of its local memory"] = { { global = 4 }, z, z, { 0, 0 }, pair },
      ["must be a list of 2 numbers"] = { { global = 4 }, z, 4, 1, pair },
      ["must be its bytes"] = { { global = 4 }, z, 4, { 0, 0 }, 1 },
    } do
      fails(message, function()
        turn:run(table.unpack(call))
      end)
    end
    fails("name must be one of the source's kernels: other, turn", function()
      ca.kernel { source = source }
    end)
  end)

  it("checks arguments against the signature", function()
    local a, one = floats { 1, 2, 3 }, { global = 1 }
    for message, call in pairs {
      ["scale takes 2 arguments, not 1"] = { one, a },
      ["argument 1 (float *a) must be an array, not 2"] = { one, 2, 2 },
      ["must be an array of float32, not int64"] = { one, ca.range(1, 3), 2 },
      ["argument 2 (float factor) must be a number, not an array"] = { one, a, a },
      ["'a' is a view whose elements repeat"] = { one, a:broadcast_to { 2, 3 }, 2 },
      ["global, the number of work-items, is missing"] = { {}, a, 2 },
      ["unknown option 'size'"] = { { size = 1 }, a, 2 },
      ["global must be one to three sizes from 0 up"] = { { global = -1 }, a, 2 },
      ["is larger than the"] = { { global = 1, group = 1 << 20 }, a, 2 },
    } do
      fails(message, function()
        scale:run(table.unpack(call))
      end)
    end
    local both = ca.kernel { source = "kernel void both(global float *a, global float *b, int n) {}" }
    fails("'a' and 'b' are writable views that may overlap", function()
      both:run(one, a, a[{ { 2, 3 } }], 1)
    end)
    fails("must be an integer, not 1.5", function()
      both:run(one, a, a, 1.5)
    end)
    same({ 1, 2, 3 }, a)
  end)

  it("reports mistakes at the source's own lines", function()
    fails("source:1:26: unfilled hole ${T}", function()
      ca.kernel { source = SCALE }
    end)
    fails("source:2:", function()
      ca.kernel { source = "kernel void f(void) {}\n__constant float2 twiddles[] = { (float2)(};" }
    end)
    fails("the source defines no `kernel void f(...)`", function()
      ca.kernel { name = "f", source = "void f(void) {}" }
    end)
    local output = support.run_script [[
      local k = ca.kernel { source = "kernel void f(global int *a) {\n  a[0] = missing;\n}" }
      print(pcall(k.run, k, { global = 1 }, { 1 }))]]
    assert.matches("source:2:10: [^\n]*missing", output)
  end)
end)
