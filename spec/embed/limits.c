// The quota, and restricted mode.
#include "spec/embed/host.h"

enum { MIB = 1 << 20 };

static lua_State *open_with_quota(opencl own, size_t bytes) {
  lua_State *L = open_state_on(own);
  OK(L, clarray_set_quota(L, bytes));
  RUN(L, "function mib(n) return ca.ones(n << 18, { dtype = 'float32' }):eval() end");
  return L;
}

static void the_quota_holds_and_recovers(opencl own) {
  static float large[MIB];
  lua_State *L = open_with_quota(own, 8 * (size_t)MIB);
  RUN(L, "collectgarbage 'stop' for n = 1, 30 do mib(n % 7 + 1) end collectgarbage 'restart'");
  RAISES(L, "too large for the host's quota of 8 MiB", "mib(9)");
  RUN(L, "kept = mib(5)");
  RAISES(L, "quota has no room for 4 MiB more: arrays hold 5 MiB of its 8 MiB", "mib(4)");
  clarray_layout layout = clarray_vector(CLARRAY_FLOAT32, MIB);
  FAILS_WITH(L, CLARRAY_NO_MEMORY, "quota", clarray_push(L, large, sizeof large, &layout));
  RAISES(L, "memory must be from", "ca.tune { memory = 9 << 20 }");
  RUN(L, "assert(ca.stats().bytes_peak <= 8 << 20 and ca.device().memory == 8 << 20)");
  OK(L, clarray_set_quota(L, 0));
  RUN(L, "assert(mib(9)[-1] == 1 and kept[-1] == 1)");
  lua_close(L);
}

static void the_quota_spans_devices(opencl own) {
  lua_State *L = open_with_quota(own, 8 * (size_t)MIB);
  RUN(L, "kept = mib(5)");
  cl_command_queue second = clCreateCommandQueue(own.context, own.device, 0, NULL);
  OK(L, clarray_adopt(L, second));
  clReleaseCommandQueue(second);
  RAISES(L, "quota has no room", "kept:to(ca.device())");
  RUN(L, "assert(kept.device ~= ca.device()) kept:free() assert(mib(7)[1] == 1)");
  lua_close(L);
}

static void scripts_cannot_leave_restricted_mode(opencl own) {
  lua_State *L = open_state_on(own);
  OK(L, clarray_restrict(L));
  RAISES(L, "load: reading a file is not allowed", "ca.load 'sound.wav'");
  RAISES(L, "tune: changing a device's settings is not allowed", "ca.tune { fuse = false }");
  RAISES(L, "'clblast' is not allowed", "ca.matmul({ 1.0 }, { 1.0 }, { engine = 'clblast' })");
  RAISES(L, "'clfft' is not allowed", "ca.fft2({ { 1 } }, { engine = 'clfft' })");
  RAISES(L, "OpenCL C is not allowed", "ca.kernel { name = 'k', source = 'kernel void k() {}' }");
  RAISES(L, "loop is not allowed", "ca.parallel(1, function() end)");
  RAISES(L, "loop is not allowed",
         "ca.vectorize(function(x) while x > 0 do end return x end) { 1 }");
  RAISES(L, "writing a file is not allowed", "ca.save('a.npy', { 1 })");
  RUN(L, "local z = ca.array { { re = 1, im = 2 } }\n"
         "assert(getmetatable(z) == 'clarray.array' and z.__gc == nil)\n"
         "assert((z[1] * 2).im == 4 and tostring(z):find '2')\n"
         "assert(ca.random.generator(1):permutation(3).size == 3 and ca.help(z))");
  lua_close(L);
}

static void new_buffers_are_wiped(opencl own) {
  static float secret[256], seen[256];
  for (int i = 0; i < COUNT(secret); i++) secret[i] = 7;
  lua_State *L = open_state_on(own);
  for (int length = 1; length <= COUNT(secret); length *= 2) push_floats(L, secret, length);
  lua_settop(L, 0);
  lua_gc(L, LUA_GCCOLLECT);
  OK(L, clarray_restrict(L));
  push_floats(L, secret, 1);
  clarray_buffer buffer;
  OK(L, clarray_get_buffer(L, -1, CLARRAY_READ_ONLY, &buffer));
  size_t size = 0;
  clGetMemObjectInfo(buffer.memory, CL_MEM_SIZE, sizeof size, &size, NULL);
  CHECK(size > sizeof(float) && size <= sizeof seen);
  read_buffer(buffer.queue, buffer.memory, seen, size);
  for (size_t i = 1; i < size / sizeof(float); i++) CHECK(seen[i] == 0);
  lua_close(L);
}

int main(void) {
  opencl own = open_opencl();
  the_quota_holds_and_recovers(own);
  the_quota_spans_devices(own);
  scripts_cannot_leave_restricted_mode(own);
  new_buffers_are_wiped(own);
  close_opencl(own);
}
