// What the test hosts share. Each is a program that prints nothing unless a check fails.
#ifndef SPEC_EMBED_HOST_H
#define SPEC_EMBED_HOST_H

#include <CL/cl.h>
#include <clarray.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
// Mesa unloads its modules as it starts, and what they held would look like a leak with no owner.
__attribute__((visibility("default"))) int dlclose(void *library) { return library == NULL; }
#endif

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

static inline void check(bool holds, int line, const char *what, const char *detail) {
  if (holds) return;
  fprintf(stderr, "line %d: %s %s\n", line, what, detail ? detail : "");
  _Exit(1);
}

#define CHECK(condition) check(condition, __LINE__, #condition, NULL)

static inline void check_ok(lua_State *L, int line, clarray_status status) {
  check(status == CLARRAY_OK, line, "failed:", status ? clarray_error(L) : NULL);
}

#define OK(L, call) check_ok(L, __LINE__, call)

// The call must give this status and message, and leave the stack alone.
#define FAILS_WITH(L, status, text, call)                                                          \
  do {                                                                                             \
    int top_ = lua_gettop(L);                                                                      \
    CHECK((call) == (status) && lua_gettop(L) == top_);                                            \
    check(strstr(clarray_error(L), text), __LINE__, "another message:", clarray_error(L));         \
  } while (0)

#define REFUSED(L, text, call) FAILS_WITH(L, CLARRAY_BAD_INPUT, text, call)

static inline void run(lua_State *L, int line, const char *source) {
  bool failed = luaL_dostring(L, source);
  check(!failed, line, "Lua failed:", failed ? lua_tostring(L, -1) : NULL);
}

// Leaves the source's results on the stack.
#define RUN(L, source) run(L, __LINE__, source)

static inline void run_failing(lua_State *L, int line, const char *text, const char *source) {
  check(luaL_dostring(L, source), line, "no error from", source);
  check(strstr(lua_tostring(L, -1), text), line, "another message:", lua_tostring(L, -1));
  lua_pop(L, 1);
}

#define RAISES(L, text, source) run_failing(L, __LINE__, text, source)

// Sets the globals `ca`, and `same(array, "1 2 3")` for whole numbers.
static inline lua_State *prepare(lua_State *L) {
  luaL_openlibs(L);
  luaL_requiref(L, "clarray", luaopen_clarray, 0);
  lua_setglobal(L, "ca");
  RUN(L, "function same(array, expected)\n"
         "  local values = array:flatten():totable()\n"
         "  for i, value in ipairs(values) do values[i] = math.tointeger(value) or value end\n"
         "  assert(table.concat(values, ' ') == expected, table.concat(values, ' '))\n"
         "end");
  return L;
}

static inline lua_State *open_state(void) { return prepare(luaL_newstate()); }

static inline void push_floats(lua_State *L, const float *values, int64_t count) {
  clarray_layout layout = clarray_vector(CLARRAY_FLOAT32, count);
  OK(L, clarray_push(L, values, count * sizeof *values, &layout));
}

static inline void count_call(void *counter) { ++*(int *)counter; }

// A context and a queue of the host's own, on the device that clarray would choose.
typedef struct opencl {
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
} opencl;

static inline opencl open_opencl(void) {
  lua_State *L = open_state();
  cl_command_queue chosen = NULL;
  opencl own = {0};
  OK(L, clarray_get_queue(L, &chosen));
  clGetCommandQueueInfo(chosen, CL_QUEUE_DEVICE, sizeof(cl_device_id), &own.device, NULL);
  lua_close(L);
  own.context = clCreateContext(NULL, 1, &own.device, NULL, NULL, NULL);
  own.queue = clCreateCommandQueue(own.context, own.device, 0, NULL);
  CHECK(own.queue);
  return own;
}

static inline void close_opencl(opencl own) {
  CHECK(clFinish(own.queue) == CL_SUCCESS && clReleaseCommandQueue(own.queue) == CL_SUCCESS);
  CHECK(clReleaseContext(own.context) == CL_SUCCESS);
}

static inline lua_State *open_state_on(opencl own) {
  lua_State *L = open_state();
  OK(L, clarray_adopt(L, own.queue));
  return L;
}

static inline cl_mem new_buffer(opencl own, cl_mem_flags flags, void *bytes, size_t size) {
  cl_mem memory = clCreateBuffer(own.context, flags | CL_MEM_COPY_HOST_PTR, size, bytes, NULL);
  CHECK(memory);
  return memory;
}

static inline void read_buffer(cl_command_queue queue, cl_mem memory, void *bytes, size_t size) {
  CHECK(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, size, bytes, 0, NULL, NULL) == CL_SUCCESS);
}

#endif
