// Every call refuses what it cannot use, with a status and a message.
#include "spec/embed/host.h"

static float values[4];

static void every_call_fails(lua_State *L, const char *text) {
  clarray_layout layout = clarray_vector(CLARRAY_FLOAT32, 4);
  clarray_buffer buffer;
  cl_command_queue queue;
  struct DLManagedTensor *tensor;
  clarray_status statuses[] = {clarray_set_quota(L, 0),
                               clarray_restrict(L),
                               clarray_push(L, values, sizeof values, &layout),
                               clarray_describe(L, 1, &layout),
                               clarray_read(L, 1, CLARRAY_FLOAT32, values, sizeof values),
                               clarray_sync(L),
                               clarray_adopt(L, NULL),
                               clarray_get_queue(L, &queue),
                               clarray_get_buffer(L, 1, CLARRAY_READ_ONLY, &buffer),
                               clarray_lend_memory(L, values, sizeof values, &layout, NULL, NULL),
                               clarray_lend_buffer(L, NULL, &layout, NULL, NULL),
                               clarray_pause(L, 1),
                               clarray_resume(L, 1),
                               clarray_revoke(L, 1),
                               clarray_from_dlpack(L, NULL, CLARRAY_READ_ONLY, NULL),
                               clarray_to_dlpack(L, 1, CLARRAY_ON_HOST, &tensor)};
  for (int s = 0; s < COUNT(statuses); s++) CHECK(statuses[s] == CLARRAY_BAD_INPUT);
  CHECK(strstr(clarray_error(L), text));
}

static void use_the_state(void *L) { every_call_fails(L, "a release callback must not use"); }

static void bad_states(lua_State *L) {
  every_call_fails(NULL, "the lua_State is NULL");
  lua_State *bare = luaL_newstate();
  every_call_fails(bare, "call luaL_requiref");
  lua_close(bare);
  clarray_layout layout = clarray_vector(CLARRAY_FLOAT32, 4);
  clarray_terms terms = {.release = use_the_state, .context = L};
  OK(L, clarray_lend_memory(L, values, sizeof values, &layout, &terms, NULL));
  lua_pop(L, 1);
  lua_gc(L, LUA_GCCOLLECT);
  CHECK(strstr(clarray_error(L), "a release callback"));
}

static void bad_layouts(lua_State *L, opencl own) {
  static const struct {
    clarray_layout layout;
    const char *text;
  } cases[] = {
      {{.dtype = 13}, "13 is not a clarray_dtype"},
      {{.dtype = -1}, "-1 is not a clarray_dtype"},
      {{CLARRAY_INT8, .ndim = 9}, "from 0 to 8 axes, not 9"},
      {{CLARRAY_INT8, .ndim = 2, .shape = {1, -1}}, "shape[1] is negative"},
      {{CLARRAY_INT8, .ndim = 2, .shape = {INT64_MAX, INT64_MAX}}, "too large"},
      {{CLARRAY_INT32, .ndim = 1, .shape = {5}}, "needs 20 bytes, but the memory has 16"},
      {{CLARRAY_INT32, .ndim = 1, .shape = {4}, .offset = 1}, "needs 20 bytes"},
      {{CLARRAY_INT32, .offset = INT64_MIN}, "further than 2^40"},
      {{CLARRAY_INT32, 1, {2}, 0, true, {-1}}, "4 bytes before the memory"},
      {{CLARRAY_INT32, 1, {3}, 0, true, {INT64_MAX}}, "further than 2^40"},
  };
  cl_mem memory = new_buffer(own, CL_MEM_READ_WRITE, values, sizeof values);
  for (int c = 0; c <= COUNT(cases); c++) {
    const clarray_layout *layout = c < COUNT(cases) ? &cases[c].layout : NULL;
    const char *text = layout ? cases[c].text : "the layout is NULL";
    REFUSED(L, text, clarray_push(L, values, sizeof values, layout));
    REFUSED(L, text, clarray_lend_memory(L, values, sizeof values, layout, NULL, NULL));
    REFUSED(L, text, clarray_lend_buffer(L, memory, layout, NULL, NULL));
  }
  clReleaseMemObject(memory);
}

static void bad_values(lua_State *L) {
  static const struct {
    int index;
    const char *text;
  } cases[] = {{0, "holds no value"},
               {4, "holds no value"},
               {-4, "holds no value"},
               {INT32_MIN, "holds no value"},
               {1, "expected an array, not"},
               {2, "expected an array, not"},
               {3, "was freed"},
               {LUA_REGISTRYINDEX, "expected an array, not"}};
  RUN(L, "local freed <close> = ca.ones(1) return { 1 }, io.stdout, freed");
  for (int c = 0; c < COUNT(cases); c++) {
    clarray_layout layout;
    clarray_buffer buffer;
    struct DLManagedTensor *tensor;
    int index = cases[c].index;
    REFUSED(L, cases[c].text, clarray_describe(L, index, &layout));
    REFUSED(L, cases[c].text, clarray_read(L, index, CLARRAY_FLOAT32, values, 4));
    REFUSED(L, cases[c].text, clarray_get_buffer(L, index, CLARRAY_READ_ONLY, &buffer));
    REFUSED(L, cases[c].text, clarray_to_dlpack(L, index, CLARRAY_ON_HOST, &tensor));
  }
}

static void bad_results(lua_State *L) {
  clarray_buffer buffer;
  RUN(L, "return ca.ones(1, { dtype = 'complex64' }):broadcast_to(2)");
  REFUSED(L, "clarray_describe: the layout is NULL", clarray_describe(L, -1, NULL));
  REFUSED(L, "the memory is NULL", clarray_read(L, -1, CLARRAY_COMPLEX64, NULL, 16));
  REFUSED(L, "takes 16 bytes as complex64", clarray_read(L, -1, CLARRAY_COMPLEX64, values, 8));
  REFUSED(L, "do not fit in float32", clarray_read(L, -1, CLARRAY_FLOAT32, values, 8));
  REFUSED(L, "not a clarray_dtype", clarray_read(L, -1, 99, values, 8));
  REFUSED(L, "the result is NULL", clarray_get_buffer(L, -1, CLARRAY_READ_ONLY, NULL));
  REFUSED(L, "not a clarray_access", clarray_get_buffer(L, -1, 2, &buffer));
  REFUSED(L, "read-only", clarray_get_buffer(L, -1, CLARRAY_READ_WRITE, &buffer));
  REFUSED(L, "the result is NULL", clarray_get_queue(L, NULL));
  REFUSED(L, "at least 1048576 bytes", clarray_set_quota(L, 1000));
}

static void bad_loans(lua_State *L) {
  int releases = 0;
  clarray_layout layout = clarray_vector(CLARRAY_FLOAT32, 2), flag = {.dtype = CLARRAY_BOOL};
  clarray_terms terms = {CLARRAY_READ_WRITE, count_call, &releases}, unknown = {.access = 2};
  REFUSED(L, "the memory is NULL", clarray_push(L, NULL, 8, &layout));
  REFUSED(L, "the memory is NULL", clarray_lend_memory(L, NULL, 8, &layout, &terms, NULL));
  REFUSED(L, "aligned to 4", clarray_lend_memory(L, (char *)values + 1, 8, &layout, &terms, NULL));
  REFUSED(L, "0 or 1, not 2", clarray_lend_memory(L, &(char){2}, 1, &flag, &terms, NULL));
  REFUSED(L, "not a clarray_access", clarray_lend_memory(L, values, 8, &layout, &unknown, NULL));
  REFUSED(L, "the buffer is NULL", clarray_lend_buffer(L, NULL, &layout, &terms, NULL));
  REFUSED(L, "made no loan 0", clarray_pause(L, 0));
  REFUSED(L, "made no loan 99", clarray_resume(L, 99));
  REFUSED(L, "made no loan 99", clarray_revoke(L, 99));
  lua_gc(L, LUA_GCCOLLECT);
  CHECK(releases == 0);
}

static void refuse_buffer(lua_State *L, opencl owner, cl_mem_flags flags, const char *text) {
  clarray_layout layout = clarray_vector(CLARRAY_FLOAT32, 4);
  clarray_terms terms = {.access = CLARRAY_READ_WRITE};
  cl_mem memory = new_buffer(owner, flags, values, sizeof values);
  REFUSED(L, text, clarray_lend_buffer(L, memory, &layout, &terms, NULL));
  clReleaseMemObject(memory);
}

static void bad_opencl(lua_State *L, opencl own) {
  opencl other = open_opencl();
  refuse_buffer(L, other, CL_MEM_READ_WRITE, "another OpenCL context");
  refuse_buffer(L, own, CL_MEM_WRITE_ONLY, "CL_MEM_WRITE_ONLY");
  refuse_buffer(L, own, CL_MEM_READ_ONLY, "cannot be lent for writing");
  close_opencl(other);
  REFUSED(L, "the queue is NULL", clarray_adopt(L, NULL));
  cl_command_queue unordered =
      clCreateCommandQueue(own.context, own.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
  if (!unordered) return;
  REFUSED(L, "in order", clarray_adopt(L, unordered));
  clReleaseCommandQueue(unordered);
}

static void too_many_queues(lua_State *L, opencl own) {
  for (int further = 1; further <= 9; further++) {
    cl_command_queue queue = clCreateCommandQueue(own.context, own.device, 0, NULL);
    CHECK(clarray_adopt(L, queue) == (further <= 8 ? CLARRAY_OK : CLARRAY_BAD_INPUT));
    clReleaseCommandQueue(queue);
  }
  CHECK(strstr(clarray_error(L), "only 8 queues"));
  OK(L, clarray_adopt(L, own.queue));
}

int main(void) {
  opencl own = open_opencl();
  lua_State *L = open_state_on(own);
  bad_states(L);
  bad_layouts(L, own);
  bad_values(L);
  bad_results(L);
  bad_loans(L);
  bad_opencl(L, own);
  too_many_queues(L, own);
  lua_close(L);
  close_opencl(own);
}
