// Pushing and reading arrays, and reaching their buffers.
#include "spec/embed/host.h"

static void every_dtype_returns_unchanged(lua_State *L) {
  static const char *const names[] = {"bool",    "int8",      "int16",     "int32",  "int64",
                                      "uint8",   "uint16",    "uint32",    "uint64", "float32",
                                      "float64", "complex64", "complex128"};
  static const size_t sizes[] = {1, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8, 8, 16};
  RUN(L, "return ca.device().fp64");
  bool has_doubles = lua_toboolean(L, -1);
  for (clarray_dtype dtype = CLARRAY_BOOL; dtype <= CLARRAY_COMPLEX128; dtype++) {
    if (!has_doubles && (dtype == CLARRAY_FLOAT64 || dtype == CLARRAY_COMPLEX128)) continue;
    unsigned char in[96], out[96];
    for (int i = 0; i < COUNT(in); i++) in[i] = dtype == CLARRAY_BOOL ? i % 2 : i;
    clarray_layout layout = {.dtype = dtype, .ndim = 2, .shape = {2, 3}}, seen;
    OK(L, clarray_push(L, in, sizeof in, &layout));
    OK(L, clarray_describe(L, -1, &seen));
    CHECK(seen.dtype == dtype && seen.ndim == 2 && seen.shape[0] == 2 && seen.shape[1] == 3);
    OK(L, clarray_read(L, -1, dtype, out, 6 * sizes[dtype]));
    CHECK(memcmp(in, out, 6 * sizes[dtype]) == 0);
    lua_getfield(L, -1, "dtype");
    CHECK(strcmp(lua_tostring(L, -1), names[dtype]) == 0);
    lua_pop(L, 2);
  }
}

static void layouts_pick_elements(lua_State *L) {
  float values[] = {1, 2, 3, 4, 5, 6};
  clarray_layout mirrored = {CLARRAY_FLOAT32, 2, {3, 2}, 2, true, {-1, 3}};
  OK(L, clarray_push(L, values, sizeof values, &mirrored));
  lua_setglobal(L, "m");
  clarray_layout one = {.dtype = CLARRAY_FLOAT32, .offset = 4};
  OK(L, clarray_push(L, values, sizeof values, &one));
  lua_setglobal(L, "one");
  clarray_layout flags = clarray_vector(CLARRAY_BOOL, 3);
  OK(L, clarray_push(L, "\7\0\377", 3, &flags));
  lua_setglobal(L, "flags");
  memset(values, 0, sizeof values);
  RUN(L, "same(m, '3 6 2 5 1 4') assert(one:item() == 5 and flags:tobytes() == '\\1\\0\\1')");
  push_floats(L, NULL, 0);
  OK(L, clarray_read(L, -1, CLARRAY_FLOAT32, NULL, 0));
}

static void reading_converts_and_orders(lua_State *L) {
  int16_t out[6];
  RUN(L, "return m:transpose()");
  OK(L, clarray_read(L, -1, CLARRAY_INT16, out, sizeof out));
  CHECK(memcmp(out, (int16_t[]){3, 2, 1, 6, 5, 4}, sizeof out) == 0);
}

// More than fits in the space where small writes wait.
static void the_source_is_free_at_once(lua_State *L) {
  enum { BLOCKS = 40, LENGTH = 5001 };
  static float block[LENGTH];
  CHECK(lua_checkstack(L, BLOCKS));
  for (int b = 0; b < BLOCKS; b++) {
    for (int i = 0; i < LENGTH; i++) block[i] = (float)(b * LENGTH + i);
    push_floats(L, block, LENGTH);
  }
  for (int b = BLOCKS - 1; b >= 0; b--, lua_pop(L, 1)) {
    OK(L, clarray_read(L, -1, CLARRAY_FLOAT32, block, sizeof block));
    for (int i = 0; i < LENGTH; i++) CHECK(block[i] == (float)(b * LENGTH + i));
  }
}

static void the_hosts_commands_fall_in_order(lua_State *L) {
  clarray_buffer buffer;
  float out[6], nine = 9;
  RUN(L, "doubled = m * 2 return doubled[{{}, 2}]");
  OK(L, clarray_get_buffer(L, -1, CLARRAY_READ_ONLY, &buffer));
  CHECK(buffer.layout.offset == 1 && buffer.layout.shape[0] == 3 && buffer.layout.strides[0] == 2);
  read_buffer(buffer.queue, buffer.memory, out, sizeof out);
  CHECK(out[1] == 12 && out[3] == 10 && out[5] == 8);
  RUN(L, "earlier = doubled * 2 return doubled");
  OK(L, clarray_get_buffer(L, -1, CLARRAY_READ_WRITE, &buffer));
  CHECK(!clEnqueueFillBuffer(buffer.queue, buffer.memory, &nine, 4, 0, 8, 0, NULL, NULL));
  RUN(L, "same(doubled, '9 9 4 10 2 8') same(earlier, '12 24 8 20 4 16')");
}

static void a_suspended_coroutine_takes_and_gives_arrays(lua_State *L) {
  lua_State *filter = lua_newthread(L);
  int results = 0;
  luaL_loadstring(filter, "local x = ... while true do x = coroutine.yield(x * 2) end");
  for (int round = 1; round <= 3; round++) {
    float value = (float)round;
    push_floats(filter, &value, 1);
    CHECK(lua_resume(filter, L, 1, &results) == LUA_YIELD && results == 1);
    OK(filter, clarray_read(filter, -1, CLARRAY_FLOAT32, &value, sizeof value));
    CHECK(value == 2.0F * (float)round);
    REFUSED(filter, "takes 4 bytes", clarray_read(filter, -1, CLARRAY_FLOAT32, &value, 3));
    lua_pop(filter, 1);
  }
}

int main(void) {
  lua_State *L = open_state();
  every_dtype_returns_unchanged(L);
  layouts_pick_elements(L);
  reading_converts_and_orders(L);
  the_source_is_free_at_once(L);
  the_hosts_commands_fall_in_order(L);
  a_suspended_coroutine_takes_and_gives_arrays(L);
  OK(L, clarray_sync(L));
  lua_close(L);
}
