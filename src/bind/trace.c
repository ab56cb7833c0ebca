// support.trace(fn), on which ca.explain and ca.profile are built.
#include "bind/arguments.h"

#include "bind/prompt.h"
#include "device/trace.h"
#include "fuse/describe.h"

static int free_trace(lua_State *L) {
  ca_trace_free(lua_touserdata(L, 1));
  return 0;
}

static ca_trace *push_trace(lua_State *L) {
  ca_trace *trace = lua_newuserdatauv(L, sizeof *trace, 0);
  *trace = (ca_trace){.describe = ca_describe_holes};
  lua_createtable(L, 0, 1);
  lua_pushcfunction(L, free_trace);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  return trace;
}

static void set_text(lua_State *L, const char *name, const ca_text *text) {
  lua_pushstring(L, ca_text_string(text));
  lua_setfield(L, -2, name);
}

static void push_record(lua_State *L, const ca_traced *record) {
  lua_createtable(L, 0, 6);
  set_text(L, "name", &record->name);
  set_text(L, "work", &record->work);
  set_text(L, "source", &record->source);
  lua_pushinteger(L, record->launches);
  lua_setfield(L, -2, "launches");
  lua_pushinteger(L, record->bytes);
  lua_setfield(L, -2, "bytes");
  lua_pushnumber(L, 1e-9 * (double)record->nanoseconds);
  lua_setfield(L, -2, "seconds");
}

int ca_lua_trace(lua_State *L) {
  ca_runtime *runtime = ca_runtime_of(L);
  if (runtime->trace) ca_raise(L, "cannot run inside ca.profile or ca.explain");
  lua_settop(L, 1);
  ca_trace *trace = push_trace(L);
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
  ca_trace_free(trace);
  lua_pushnumber(L, elapsed);
  return 2;
}
