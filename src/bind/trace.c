// support.trace(fn), on which ca.explain and ca.profile are built.
#include "bind/arguments.h"

#include "bind/prompt.h"
#include "device/trace.h"
#include "fuse/describe.h"

static int free_trace(lua_State *L) {
  ca_trace_free(lua_touserdata(L, 1));
  return 0;
}

static void push_record(lua_State *L, const ca_traced *record) {
  lua_createtable(L, 0, 6);
  ca_set_string(L, "name", ca_text_string(&record->name));
  ca_set_string(L, "work", ca_text_string(&record->work));
  ca_set_string(L, "source", ca_text_string(&record->source));
  ca_set_integer(L, "launches", record->launches);
  ca_set_integer(L, "bytes", record->bytes);
  lua_pushnumber(L, 1e-9 * (double)record->nanoseconds);
  lua_setfield(L, -2, "seconds");
}

int ca_lua_trace(lua_State *L) {
  ca_runtime *runtime = ca_runtime_of(L);
  if (runtime->trace) ca_raise(L, "cannot run inside ca.profile or ca.explain");
  lua_settop(L, 1);
  ca_trace *trace = ca_push_closable(L, sizeof *trace, free_trace);
  trace->describe = ca_describe_holes;
  lua_pushvalue(L, 1);
  CA_CALL(L, ca_runtime_sync(runtime));
  int64_t started = ca_nanoseconds_now();
  runtime->trace = trace;
  int outcome = lua_pcall(L, 0, 0, 0);
  runtime->trace = NULL;
  if (outcome != LUA_OK) lua_error(L);
  CA_CALL(L, ca_runtime_sync(runtime));
  double elapsed = 1e-9 * (double)(ca_nanoseconds_now() - started);
  lua_createtable(L, trace->count, 0);
  for (int k = 0; k < trace->count; k++) {
    push_record(L, &trace->kernels[k]);
    lua_rawseti(L, -2, k + 1);
  }
  lua_pushnumber(L, elapsed);
  return 2;
}
