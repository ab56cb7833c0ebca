// A copy of the library whose OpenCL calls and allocations fail on request, and are counted.
// Links: -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free,--wrap=clCreateBuffer
// Links: -Wl,--wrap=clCreateContext,--wrap=clCreateCommandQueue,--wrap=clBuildProgram
// Links: -Wl,--wrap=clCreateProgramWithBinary,--wrap=clCreateKernelsInProgram,--wrap=clFinish
// Links: -Wl,--wrap=clEnqueueNDRangeKernel,--wrap=clEnqueueReadBuffer,--wrap=clEnqueueWriteBuffer
// Links: -Wl,--wrap=clEnqueueCopyBuffer,--wrap=clEnqueueFillBuffer,--wrap=clReleaseMemObject
// Links: -Wl,--wrap=clReleaseContext,--wrap=clReleaseCommandQueue,--wrap=clReleaseKernel
// Links: -Wl,--wrap=clCreateProgramWithSource,--wrap=clReleaseProgram,--wrap=clCreateKernel
// Links: -Wl,--wrap=clSetKernelArg,--wrap=clEnqueueMapBuffer,--wrap=clEnqueueUnmapMemObject
// Links: -Wl,--wrap=clFlush,--wrap=clWaitForEvents,--wrap=clReleaseEvent,--wrap=clRetainMemObject
// Links: -Wl,--wrap=clGetDeviceInfo,--wrap=clGetProgramInfo,--wrap=clGetKernelWorkGroupInfo
// Links: -Wl,--wrap=clGetPlatformInfo,--wrap=strdup,--wrap=reallocarray
#include "bind/host.h"
#include "clarray.h"
#include "device/program.h"

#include <CL/cl.h>
#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names

enum { DEVICE_CALL, ALLOCATION, LUA_ALLOCATION, MOST_HELD = 1 << 16 };

static struct {
  int kind;
  long countdown; // 0 is off
  bool lasting, fired;
} fault;

// Large transfers call the driver from several threads.
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void unlock(const int *unused) { (void)unused, pthread_mutex_unlock(&mutex); }
#define LOCKED __attribute__((cleanup(unlock), unused)) int locked = pthread_mutex_lock(&mutex)

static bool fails(int kind) {
  LOCKED;
  if (kind != fault.kind || fault.countdown == 0) return false;
  if (fault.countdown > 1) return fault.countdown--, false;
  fault.countdown = fault.lasting;
  return fault.fired = true;
}

// Host blocks and OpenCL objects that the library has yet to release.
static void *held[MOST_HELD];
static int held_count;

static void *hold(void *resource) {
  LOCKED;
  if (resource && held_count < MOST_HELD) held[held_count++] = resource;
  return resource;
}

static void let_go(const void *resource) {
  LOCKED;
  for (int h = held_count - 1; h >= 0; h--)
    if (held[h] == resource) {
      held[h] = held[--held_count];
      return;
    }
}

#define WRAP(type, name, ...)                                                                      \
  type __real_##name(__VA_ARGS__);                                                                 \
  type __wrap_##name(__VA_ARGS__)

WRAP(void *, malloc, size_t size) { return fails(ALLOCATION) ? NULL : hold(__real_malloc(size)); }
WRAP(void *, calloc, size_t count, size_t size) {
  return fails(ALLOCATION) ? NULL : hold(__real_calloc(count, size));
}

WRAP(void *, realloc, void *block, size_t size) {
  if (fails(ALLOCATION)) return NULL;
  let_go(block);
  return hold(__real_realloc(block, size));
}

WRAP(void *, reallocarray, void *block, size_t count, size_t size) {
  return __wrap_realloc(block, count * size);
}

WRAP(char *, strdup, const char *text) {
  return fails(ALLOCATION) ? NULL : hold(__real_strdup(text));
}

WRAP(void, free, void *block) {
  let_go(block);
  __real_free(block);
}

static void *refuse(cl_int *code) {
  if (code) *code = CL_OUT_OF_HOST_MEMORY;
  return NULL;
}

#define CREATE(name, ...)                                                                          \
  return fails(DEVICE_CALL) ? refuse(code) : hold(__real_##name(__VA_ARGS__, code))
// Both codes occur, since the library retries one and reports the other.
#define FAILURE (fault.lasting ? CL_OUT_OF_RESOURCES : CL_MEM_OBJECT_ALLOCATION_FAILURE)
#define CALL(name, ...) return fails(DEVICE_CALL) ? FAILURE : __real_##name(__VA_ARGS__)
#define ENQUEUE(name, ...)                                                                         \
  if (fails(DEVICE_CALL)) return FAILURE;                                                          \
  cl_int code = __real_##name(__VA_ARGS__);                                                        \
  if (done && code == CL_SUCCESS) hold(*done);                                                     \
  return code
#define RELEASE(name, type)                                                                        \
  WRAP(cl_int, name, type object) { return let_go(object), __real_##name(object); }
#define EVENTS cl_uint waits, const cl_event *wait, cl_event *done

WRAP(cl_mem, clCreateBuffer, cl_context context, cl_mem_flags flags, size_t size, void *host,
     cl_int *code) {
  CREATE(clCreateBuffer, context, flags, size, host);
}

WRAP(cl_context, clCreateContext, const cl_context_properties *properties, cl_uint count,
     const cl_device_id *devices, void *notify, void *data, cl_int *code) {
  CREATE(clCreateContext, properties, count, devices, notify, data);
}

WRAP(cl_command_queue, clCreateCommandQueue, cl_context context, cl_device_id device,
     cl_command_queue_properties properties, cl_int *code) {
  CREATE(clCreateCommandQueue, context, device, properties);
}

WRAP(cl_program, clCreateProgramWithBinary, cl_context context, cl_uint count,
     const cl_device_id *devices, const size_t *sizes, const unsigned char **binaries, cl_int *each,
     cl_int *code) {
  CREATE(clCreateProgramWithBinary, context, count, devices, sizes, binaries, each);
}

WRAP(cl_program, clCreateProgramWithSource, cl_context context, cl_uint count, const char **texts,
     const size_t *lengths, cl_int *code) {
  CREATE(clCreateProgramWithSource, context, count, texts, lengths);
}

WRAP(cl_kernel, clCreateKernel, cl_program program, const char *name, cl_int *code) {
  CREATE(clCreateKernel, program, name);
}

WRAP(cl_int, clSetKernelArg, cl_kernel kernel, cl_uint position, size_t size, const void *value) {
  CALL(clSetKernelArg, kernel, position, size, value);
}

#define QUERY(name, type)                                                                          \
  WRAP(cl_int, name, type object, cl_uint what, size_t room, void *value, size_t *size) {          \
    CALL(name, object, what, room, value, size);                                                   \
  }
QUERY(clGetPlatformInfo, cl_platform_id)
QUERY(clGetDeviceInfo, cl_device_id)
QUERY(clGetProgramInfo, cl_program)

WRAP(cl_int, clGetKernelWorkGroupInfo, cl_kernel kernel, cl_device_id device, cl_uint what,
     size_t room, void *value, size_t *size) {
  CALL(clGetKernelWorkGroupInfo, kernel, device, what, room, value, size);
}

WRAP(cl_int, clBuildProgram, cl_program program, cl_uint count, const cl_device_id *devices,
     const char *options, void *notify, void *data) {
  CALL(clBuildProgram, program, count, devices, options, notify, data);
}

WRAP(cl_int, clCreateKernelsInProgram, cl_program program, cl_uint room, cl_kernel *kernels,
     cl_uint *count) {
  cl_int code = fails(DEVICE_CALL) ? CL_OUT_OF_HOST_MEMORY
                                   : __real_clCreateKernelsInProgram(program, room, kernels, count);
  if (code == CL_SUCCESS) hold(*kernels);
  return code;
}

WRAP(cl_int, clFinish, cl_command_queue queue) { CALL(clFinish, queue); }
WRAP(cl_int, clFlush, cl_command_queue queue) { CALL(clFlush, queue); }

// A wait that fails has still outlasted its command.
WRAP(cl_int, clWaitForEvents, cl_uint count, const cl_event *events) {
  cl_int code = __real_clWaitForEvents(count, events);
  return fails(DEVICE_CALL) ? CL_OUT_OF_RESOURCES : code;
}

WRAP(void *, clEnqueueMapBuffer, cl_command_queue queue, cl_mem buffer, cl_bool blocks,
     cl_map_flags flags, size_t offset, size_t size, EVENTS, cl_int *code) {
  if (fails(DEVICE_CALL)) return refuse(code);
  return __real_clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, waits, wait, done,
                                   code);
}

WRAP(cl_int, clEnqueueUnmapMemObject, cl_command_queue queue, cl_mem buffer, void *bytes, EVENTS) {
  CALL(clEnqueueUnmapMemObject, queue, buffer, bytes, waits, wait, done);
}

WRAP(cl_int, clEnqueueNDRangeKernel, cl_command_queue queue, cl_kernel kernel, cl_uint rank,
     const size_t *offset, const size_t *global, const size_t *local, EVENTS) {
  ENQUEUE(clEnqueueNDRangeKernel, queue, kernel, rank, offset, global, local, waits, wait, done);
}

WRAP(cl_int, clEnqueueReadBuffer, cl_command_queue queue, cl_mem buffer, cl_bool blocks,
     size_t offset, size_t size, void *bytes, EVENTS) {
  ENQUEUE(clEnqueueReadBuffer, queue, buffer, blocks, offset, size, bytes, waits, wait, done);
}

WRAP(cl_int, clEnqueueWriteBuffer, cl_command_queue queue, cl_mem buffer, cl_bool blocks,
     size_t offset, size_t size, const void *bytes, EVENTS) {
  ENQUEUE(clEnqueueWriteBuffer, queue, buffer, blocks, offset, size, bytes, waits, wait, done);
}

WRAP(cl_int, clEnqueueCopyBuffer, cl_command_queue queue, cl_mem from, cl_mem to,
     size_t from_offset, size_t to_offset, size_t size, EVENTS) {
  CALL(clEnqueueCopyBuffer, queue, from, to, from_offset, to_offset, size, waits, wait, done);
}

WRAP(cl_int, clEnqueueFillBuffer, cl_command_queue queue, cl_mem buffer, const void *pattern,
     size_t pattern_size, size_t offset, size_t size, EVENTS) {
  CALL(clEnqueueFillBuffer, queue, buffer, pattern, pattern_size, offset, size, waits, wait, done);
}

WRAP(cl_int, clRetainMemObject, cl_mem memory) { return __real_clRetainMemObject(hold(memory)); }
RELEASE(clReleaseMemObject, cl_mem)
RELEASE(clReleaseProgram, cl_program)
RELEASE(clReleaseEvent, cl_event)
RELEASE(clReleaseContext, cl_context)
RELEASE(clReleaseCommandQueue, cl_command_queue)
RELEASE(clReleaseKernel, cl_kernel)

static void *allocate_for_lua(void *unused, void *block, size_t old_size, size_t size) {
  (void)unused;
  if (size == 0) return __real_free(block), NULL;
  return (!block || size > old_size) && fails(LUA_ALLOCATION) ? NULL : __real_realloc(block, size);
}

// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

// arm(kind, n, lasting) fails the nth call of that kind from now, and with `lasting` all later
// ones. It returns whether the fault that it replaces has happened.
static int arm(lua_State *L) {
  static const char *const kinds[] = {"device call", "allocation", "Lua allocation", NULL};
  bool fired = fault.fired;
  fault.kind = luaL_checkoption(L, 1, kinds[0], kinds);
  fault.countdown = (long)luaL_optinteger(L, 2, 0);
  fault.lasting = lua_toboolean(L, 3);
  fault.fired = false;
  lua_pushboolean(L, fired);
  return 1;
}

// Drops all that makes a second run cheaper than the first, but for the cache on disk.
static int forget(lua_State *L) {
  ca_runtime *runtime = &ca_host_binding(L)->runtime;
  lua_pushnil(L);
  lua_setfield(L, LUA_REGISTRYINDEX, "clarray.translations");
  lua_gc(L, LUA_GCCOLLECT);
  ca_runtime_drop_caches(runtime);
  ca_runtime_trim(runtime);
  ca_programs_free(runtime->current);
  return 0;
}

// Runs source in a new state with the globals `ca`, `arm` and `forget`, and closes that state.
// Returns the source's result or error as a string, and the count of resources that were never
// released.
static int run(lua_State *L) {
  const char *source = luaL_checkstring(L, 1);
  lua_State *inner = lua_newstate(allocate_for_lua, NULL);
  held_count = 0;
  luaL_openlibs(inner);
  luaL_requiref(inner, "ca", luaopen_clarray, 1);
  lua_register(inner, "arm", arm);
  lua_register(inner, "forget", forget);
  if (luaL_loadstring(inner, source) == LUA_OK) lua_pcall(inner, 0, 1, 0);
  fault.countdown = 0;
  lua_pushstring(L, luaL_tolstring(inner, -1, NULL));
  lua_close(inner);
  lua_pushinteger(L, held_count);
  return 2;
}

int luaopen_spec_faults_inject(lua_State *L) {
  lua_pushcfunction(L, run);
  return 1;
}
