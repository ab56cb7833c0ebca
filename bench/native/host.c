// The Lua module behind bench/jobs/host.lua: a host's calls, and the same work by hand.
#include <CL/cl.h>
#include <clarray.h>
#include <lauxlib.h>
#include <string.h>

static void check(lua_State *L, clarray_status status) {
  if (status != CLARRAY_OK) luaL_error(L, "%s", clarray_error(L));
}

static void check_cl(lua_State *L, cl_int code) {
  if (code != CL_SUCCESS) luaL_error(L, "OpenCL error %d", (int)code);
}

// memory(string): a copy in ordinary, pageable memory.
static int memory(lua_State *L) {
  size_t size;
  const char *bytes = luaL_checklstring(L, 1, &size);
  memcpy(lua_newuserdatauv(L, size, 0), bytes, size);
  return 1;
}

static int contents(lua_State *L) {
  lua_pushlstring(L, lua_touserdata(L, 1), lua_rawlen(L, 1));
  return 1;
}

// push(memory)
static int push(lua_State *L) {
  clarray_layout layout = clarray_vector(CLARRAY_FLOAT32, (int64_t)(lua_rawlen(L, 1) / 4));
  check(L, clarray_push(L, lua_touserdata(L, 1), lua_rawlen(L, 1), &layout));
  return 1;
}

// read(array, memory)
static int read_back(lua_State *L) {
  check(L, clarray_read(L, 1, CLARRAY_FLOAT32, lua_touserdata(L, 2), lua_rawlen(L, 2)));
  return 0;
}

// stream(input, output, blocks, filter)
static int stream(lua_State *L) {
  for (lua_Integer block = luaL_checkinteger(L, 3); block > 0; block--) {
    lua_pushvalue(L, 4);
    push(L);
    lua_call(L, 1, 1);
    check(L, clarray_read(L, -1, CLARRAY_FLOAT32, lua_touserdata(L, 2), lua_rawlen(L, 2)));
    lua_pop(L, 1);
  }
  return 0;
}

static clarray_buffer buffer_of(lua_State *L, int index) {
  clarray_buffer buffer;
  check(L, clarray_get_buffer(L, index, CLARRAY_READ_WRITE, &buffer));
  return buffer;
}

static void write_whole(lua_State *L, clarray_buffer to, int index, cl_bool waits) {
  check_cl(L, clEnqueueWriteBuffer(to.queue, to.memory, waits, 0, lua_rawlen(L, index),
                                   lua_touserdata(L, index), 0, NULL, NULL));
}

static void read_whole(lua_State *L, clarray_buffer from, int index) {
  check_cl(L, clEnqueueReadBuffer(from.queue, from.memory, CL_TRUE, 0, lua_rawlen(L, index),
                                  lua_touserdata(L, index), 0, NULL, NULL));
}

// write_by_hand(array, memory), read_by_hand(array, memory)
static int write_by_hand(lua_State *L) { return write_whole(L, buffer_of(L, 1), 2, CL_TRUE), 0; }
static int read_by_hand(lua_State *L) { return read_whole(L, buffer_of(L, 1), 2), 0; }

// kernel(source, from, to): built once, with the two arrays' buffers as its arguments.
static int kernel(lua_State *L) {
  const char *source = luaL_checkstring(L, 1);
  clarray_buffer from = buffer_of(L, 2), to = buffer_of(L, 3);
  cl_context context;
  cl_kernel built;
  check_cl(L, clGetMemObjectInfo(to.memory, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL));
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  check_cl(L, clBuildProgram(program, 0, NULL, "-w", NULL, NULL));
  check_cl(L, clCreateKernelsInProgram(program, 1, &built, NULL));
  clReleaseProgram(program);
  check_cl(L, clSetKernelArg(built, 0, sizeof(cl_mem), &from.memory));
  check_cl(L, clSetKernelArg(built, 1, sizeof(cl_mem), &to.memory));
  lua_pushlightuserdata(L, built);
  return 1;
}

// stream_by_hand(input, output, blocks, kernel, from, to, global, group)
static int stream_by_hand(lua_State *L) {
  clarray_buffer from = buffer_of(L, 5), to = buffer_of(L, 6);
  size_t global = luaL_checkinteger(L, 7), group = luaL_checkinteger(L, 8);
  for (lua_Integer block = luaL_checkinteger(L, 3); block > 0; block--) {
    write_whole(L, from, 1, CL_FALSE);
    check_cl(L, clEnqueueNDRangeKernel(to.queue, lua_touserdata(L, 4), 1, NULL, &global, &group, 0,
                                       NULL, NULL));
    read_whole(L, to, 2);
  }
  return 0;
}

int luaopen_bench_native_host(lua_State *L) {
  static const luaL_Reg functions[] = {{"memory", memory},
                                       {"contents", contents},
                                       {"push", push},
                                       {"read", read_back},
                                       {"stream", stream},
                                       {"write_by_hand", write_by_hand},
                                       {"read_by_hand", read_by_hand},
                                       {"kernel", kernel},
                                       {"stream_by_hand", stream_by_hand},
                                       {0}};
  luaL_newlib(L, functions);
  return 1;
}
