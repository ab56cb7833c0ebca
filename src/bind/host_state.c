// A host sets a state's limits and its queue.
#include "bind/host.h"

#include "bind/module.h"

static int set_quota(lua_State *L, void *arguments) {
  size_t bytes = *(size_t *)arguments;
  if (bytes > 0 && bytes < CA_LEAST_MEMORY)
    ca_raise(L, "a quota is at least %d bytes, or 0 for none", CA_LEAST_MEMORY);
  ca_runtime_set_quota(ca_runtime_of(L), bytes > INT64_MAX ? 0 : (int64_t)bytes);
  ca_binding_of(L)->in_use_mark = 0;
  return 0;
}

clarray_status clarray_set_quota(lua_State *L, size_t bytes) {
  return ca_host_call(L, __func__, set_quota, &bytes);
}

// With an array's metatable, a script could run its finalizer in the middle of a call.
static int restrict_scripts(lua_State *L, void *unused) {
  (void)unused;
  ca_runtime *runtime = ca_runtime_of(L);
  runtime->restricted = true;
  ca_runtime_trim(runtime);
  luaL_getmetatable(L, CA_ARRAY_KEY);
  lua_pushliteral(L, CA_ARRAY_KEY);
  lua_setfield(L, -2, "__metatable");
  return 0;
}

clarray_status clarray_restrict(lua_State *L) {
  return ca_host_call(L, __func__, restrict_scripts, NULL);
}

static int synchronize(lua_State *L, void *unused) {
  (void)unused;
  CA_CALL(L, ca_runtime_sync(ca_runtime_of(L)));
  return 0;
}

clarray_status clarray_sync(lua_State *L) { return ca_host_call(L, __func__, synchronize, NULL); }

static int adopt(lua_State *L, void *queue) {
  ca_host_check_pointer(L, queue, "the queue");
  CA_CALL(L, ca_runtime_adopt(ca_runtime_of(L), queue));
  return 0;
}

clarray_status clarray_adopt(lua_State *L, cl_command_queue queue) {
  return ca_host_call(L, __func__, adopt, queue);
}

static int get_queue(lua_State *L, void *result) {
  ca_host_check_pointer(L, result, "the result");
  *(cl_command_queue *)result = ca_current_device(L)->queue;
  return 0;
}

clarray_status clarray_get_queue(lua_State *L, cl_command_queue *queue) {
  return ca_host_call(L, __func__, get_queue, queue);
}
