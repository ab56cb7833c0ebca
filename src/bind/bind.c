#include "bind/bind.h"

#include "bind/module.h"
#include "device/cache.h"
#include "device/trace.h"
#include "fuse/evaluate.h"

#include <string.h>

// Shares of the device's memory: how much garbage may pile up, and when lazy arrays must give way.
enum { GARBAGE_SHARE = 64, SETTLE_SHARE = 8 };
// Creating this many bytes of buffers takes about a nanosecond, as does collecting a byte of heap.
enum { CREATED_IN_A_NANOSECOND = 16 };

void ca_register(lua_State *L, const ca_lua_function *functions) {
  for (const ca_lua_function *function = functions; function->name; function++) {
    lua_getfield(L, LUA_REGISTRYINDEX, CA_BINDING_KEY);
    lua_pushlightuserdata(L, (void *)function);
    lua_pushcclosure(L, function->call, 2);
    lua_setfield(L, -2, function->name);
  }
}

void *ca_push_closable(lua_State *L, size_t size, lua_CFunction close) {
  void *bytes = memset(lua_newuserdatauv(L, size, 0), 0, size);
  lua_createtable(L, 0, 2);
  lua_pushcfunction(L, close);
  lua_setfield(L, -2, "__close");
  lua_pushcfunction(L, close); // for a coroutine that dies and is never closed
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  lua_toclose(L, -1);
  return bytes;
}

void ca_set_integer(lua_State *L, const char *name, int64_t value) {
  lua_pushinteger(L, value);
  lua_setfield(L, -2, name);
}

void ca_set_string(lua_State *L, const char *name, const char *value) {
  lua_pushstring(L, value);
  lua_setfield(L, -2, name);
}

ca_runtime *ca_runtime_of(lua_State *L) {
  ca_binding *binding = ca_binding_of(L);
  if (binding->closed) ca_raise(L, "the Lua state is closing");
  return &binding->runtime;
}

ca_device *ca_current_device(lua_State *L) {
  ca_device *device = NULL;
  CA_CALL(L, ca_runtime_device(ca_runtime_of(L), &device));
  return device;
}

// Replaces the name on top of the stack if the frame's function is one of the module's.
static void take_public_name(lua_State *L, lua_Debug *frame) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, ca_binding_of(L)->names_ref);
  lua_getinfo(L, "f", frame);
  if (lua_rawget(L, -2) == LUA_TSTRING) lua_copy(L, -1, -3);
  lua_pop(L, 2);
}

// Pushes the user's position and the name of the function that they called, looking past the
// frames of functions that the library composes in Lua.
static void push_caller(lua_State *L) {
  const ca_lua_function *function = lua_touserdata(L, lua_upvalueindex(2));
  lua_pushstring(L, ca_operator_symbol(function->name));
  lua_Debug frame;
  int level = 1;
  for (; lua_getstack(L, level, &frame) && lua_getinfo(L, "S", &frame); level++) {
    if (!ca_is_library_source(frame.source)) break;
    take_public_name(L, &frame);
  }
  luaL_where(L, level);
  lua_insert(L, -2);
}

void ca_raise(lua_State *L, const char *format, ...) {
  luaL_checkstack(L, 8, NULL);
  push_caller(L);
  lua_pushliteral(L, ": ");
  va_list arguments;
  va_start(arguments, format);
  lua_pushvfstring(L, format, arguments);
  va_end(arguments);
  lua_concat(L, 4);
  lua_error(L);
  __builtin_unreachable();
}

void ca_check_trusted(lua_State *L, const char *what) {
  if (ca_binding_of(L)->runtime.restricted)
    ca_raise(L, "%s is not allowed: the host runs this script in restricted mode", what);
}

static int64_t heap_bytes(lua_State *L) { return (int64_t)lua_gc(L, LUA_GCCOUNT) * 1024; }

// The collector sees a small userdata for any array, so device bytes set a pace of their own.
static void collect(lua_State *L, bool device_is_full) {
  ca_binding *binding = ca_binding_of(L);
  ca_runtime *runtime = &binding->runtime;
  int64_t memory = runtime->current ? runtime->current->profile.memory : 0;
  bool collects = device_is_full || lua_gc(L, LUA_GCISRUNNING) == 1;
  int64_t started = ca_nanoseconds_now();
  if (collects) lua_gc(L, LUA_GCCOLLECT);
  binding->collection_nanoseconds = collects ? ca_nanoseconds_now() - started : INT64_MAX;
  for (int d = 0; device_is_full && d < runtime->device_count; d++)
    ca_cache_free(&runtime->devices[d]);
  if (device_is_full || runtime->stats.bytes_in_use > memory / SETTLE_SHARE) ca_settle(runtime);
  int64_t live = runtime->stats.bytes_in_use;
  binding->in_use_mark = live + ca_max(ca_max(memory / GARBAGE_SHARE, live / 2), heap_bytes(L));
  binding->created_at_collection = runtime->stats.bytes_created;
}

// Collects once new buffers have cost as much as that would. The last collection's time overstates
// that for a heap that has shrunk, and the heap's size does for one of large strings.
static bool is_worth_collecting(lua_State *L, const ca_binding *binding) {
  const ca_stats *stats = &binding->runtime.stats;
  int64_t spent = (stats->bytes_created - binding->created_at_collection) / CREATED_IN_A_NANOSECOND;
  return stats->bytes_in_use > binding->in_use_mark ||
         (spent > 0 && spent > ca_min(binding->collection_nanoseconds, heap_bytes(L)));
}

bool ca_should_retry(lua_State *L, ca_status status, int attempt) {
  ca_binding *binding = ca_binding_of(L);
  if (status == CA_OK) {
    if (is_worth_collecting(L, binding)) collect(L, false);
    return false;
  }
  if (status != CA_NO_MEMORY || attempt > 0) {
    binding->raised = status;
    ca_raise(L, "%s", binding->runtime.message);
  }
  collect(L, true);
  return true;
}
