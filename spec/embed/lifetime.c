// States that open and close again and again, and a host's allocator that runs out.
#include "spec/embed/host.h"

#include <malloc.h>

#ifdef __SANITIZE_ADDRESS__
size_t __sanitizer_get_current_allocated_bytes(void);
static int64_t heap_bytes(void) { return (int64_t)__sanitizer_get_current_allocated_bytes(); }
#else
static int64_t heap_bytes(void) { return (int64_t)(mallinfo2().uordblks + mallinfo2().hblkhd); }
#endif

typedef struct heap {
  int64_t bytes, calls_left;
} heap;

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
  heap *heap = context;
  if (size > 0 && heap->calls_left-- <= 0) return NULL;
  heap->bytes += (int64_t)size - (int64_t)(block ? old_size : 0);
  if (size > 0) return realloc(block, size);
  free(block);
  return NULL;
}

static void live_once(opencl own, int cycle, bool own_context) {
  static float values[4096];
  int releases = 0;
  heap heap = {0, INT64_MAX};
  lua_State *L = prepare(lua_newstate(allocate, &heap));
  if (!own_context) OK(L, clarray_adopt(L, own.queue));
  clarray_layout layout = clarray_vector(CLARRAY_FLOAT32, COUNT(values));
  OK(L, clarray_lend_memory(L, values, sizeof values, &layout,
                            &(clarray_terms){CLARRAY_READ_ONLY, count_call, &releases}, NULL));
  lua_setglobal(L, "x");
  push_floats(L, values, COUNT(values));
  lua_setglobal(L, "y");
  RUN(L, "pending = x + y\n"
         "coroutine.wrap(function() local held <close> = y * 2 coroutine.yield() end)()\n"
         "LATE = setmetatable({}, { __gc = function() NEVER_FINALIZED = ca.array { 1 } end })");
  if (cycle % 50 == 0) RUN(L, "assert((y * 2)[1] == 0)");
  lua_close(L);
  CHECK(releases == 1 && heap.bytes == 0);
}

// A GPU's context takes half a second to make, so there the states share one.
static void memory_stays_flat(opencl own) {
  enum { WARM_UP = 100, CYCLES = 1000, SLACK_FOR_EACH_CYCLE = 128 };
  cl_device_type type = 0;
  clGetDeviceInfo(own.device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
  int64_t before = 0;
  for (int cycle = 0; cycle < WARM_UP + CYCLES; cycle++) {
    if (cycle == WARM_UP) before = heap_bytes();
    live_once(own, cycle, type == CL_DEVICE_TYPE_CPU && cycle % 2 == 1);
  }
  char growth[32];
  snprintf(growth, sizeof growth, "%lld", (long long)(heap_bytes() - before));
  check(heap_bytes() - before < (int64_t)CYCLES * SLACK_FOR_EACH_CYCLE, __LINE__, "bytes grew by",
        growth);
}

static clarray_status lend_and_copy(lua_State *L, float *value, int *loans, int *releases) {
  clarray_layout layout = clarray_vector(CLARRAY_FLOAT32, 1);
  clarray_terms terms = {CLARRAY_READ_ONLY, count_call, releases};
  clarray_loan loan = 0;
  clarray_status status = clarray_lend_memory(L, value, 4, &layout, &terms, &loan);
  if (status != CLARRAY_OK) return status;
  ++*loans;
  status = clarray_push(L, value, 4, &layout);
  if (status == CLARRAY_OK) status = clarray_read(L, -1, CLARRAY_FLOAT32, value + 1, 4);
  OK(L, clarray_revoke(L, loan));
  return status;
}

static void each_allocation_fails_in_turn(opencl own) {
  heap heap = {0, INT64_MAX};
  lua_State *L = prepare(lua_newstate(allocate, &heap));
  OK(L, clarray_adopt(L, own.queue));
  float values[2] = {5, 0};
  int loans = 0, releases = 0, allowed = 0;
  for (;; allowed++, lua_settop(L, 0)) {
    heap.calls_left = allowed;
    clarray_status status = lend_and_copy(L, values, &loans, &releases);
    CHECK(loans == releases);
    if (status == CLARRAY_OK) break;
    CHECK(status == CLARRAY_NO_MEMORY && strstr(clarray_error(L), "not enough memory"));
  }
  CHECK(allowed > 3 && values[1] == 5);
  lua_close(L);
  CHECK(heap.bytes == 0);
}

// An opening that ran out of memory can be tried again.
static void opening_fails_cleanly(void) {
  for (int allowed = 0, outcome = LUA_ERRMEM; outcome != LUA_OK; allowed += 1 + allowed / 8) {
    heap heap = {0, INT64_MAX};
    lua_State *L = lua_newstate(allocate, &heap);
    luaL_openlibs(L);
    heap.calls_left = allowed;
    lua_pushcfunction(L, luaopen_clarray);
    outcome = lua_pcall(L, 0, 0, 0);
    heap.calls_left = INT64_MAX;
    CHECK((clarray_sync(L) == CLARRAY_OK) == (outcome == LUA_OK));
    RUN(prepare(L), "assert(tostring(ca.random.generator(1)):find 'seed 1')");
    OK(L, clarray_restrict(L));
    lua_close(L);
    CHECK(heap.bytes == 0);
  }
}

int main(void) {
  opencl own = open_opencl();
  memory_stays_flat(own);
  each_allocation_fails_in_turn(own);
  opening_fails_cleanly();
  close_opencl(own);
}
