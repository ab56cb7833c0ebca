// Turns a host's call into a protected Lua call, and its errors into a status.
#include "bind/host.h"

#include "bind/module.h"

#include <stdio.h>

enum { CALL_SLOTS = 4 };

typedef struct request {
  ca_lua_function function;
  ca_host_body *body;
  void *arguments;
} request;

ca_binding *ca_host_binding(lua_State *L) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, &ca_opened_key);
  ca_binding *binding = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return binding;
}

static int run_body(lua_State *L) {
  const request *request = lua_touserdata(L, lua_upvalueindex(2));
  ca_runtime_of(L);
  return request->body(L, request->arguments);
}

// Making the closure may fail too, so it is made under the protection.
static int run_registered(lua_State *L) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, &ca_opened_key);
  lua_pushvalue(L, 1);
  lua_pushcclosure(L, run_body, 2);
  lua_replace(L, 1);
  lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
  return lua_gettop(L);
}

static clarray_status refuse(ca_binding *binding, const char *name, const char *reason) {
  snprintf(binding->host_error, sizeof binding->host_error, "%s: %s", name, reason);
  return CLARRAY_BAD_INPUT;
}

static clarray_status take_error(lua_State *L, ca_binding *binding, int outcome, const char *name) {
  const char *message = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "a Lua error";
  if (outcome == LUA_ERRMEM)
    refuse(binding, name, message);
  else
    snprintf(binding->host_error, sizeof binding->host_error, "%s", message);
  lua_pop(L, 1);
  return outcome == LUA_ERRMEM ? CLARRAY_NO_MEMORY : (clarray_status)binding->raised;
}

// A suspended or dead coroutine cannot make a call, so the main one makes it instead.
static lua_State *able_to_call(lua_State *L) {
  if (lua_status(L) == LUA_OK) return L;
  lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
  lua_State *main_thread = lua_tothread(L, -1);
  lua_pop(L, 1);
  return main_thread;
}

static bool holds_value(lua_State *L, int index) {
  enum { MOST_UPVALUES = 255 };
  if (index <= LUA_REGISTRYINDEX)
    return index >= lua_upvalueindex(MOST_UPVALUES) && !lua_isnone(L, index);
  return index != 0 && index >= -lua_gettop(L) && index <= lua_gettop(L);
}

static clarray_status call(lua_State *L, const int *index, request *request) {
  if (!L) return CLARRAY_BAD_INPUT;
  if (!lua_checkstack(L, CALL_SLOTS)) return CLARRAY_NO_MEMORY;
  const char *name = request->function.name;
  ca_binding *binding = ca_host_binding(L);
  if (!binding) return CLARRAY_BAD_INPUT;
  if (binding->runtime.releasing)
    return refuse(binding, name, "a release callback must not use the state");
  if (index && !holds_value(L, *index)) return refuse(binding, name, "the index holds no value");
  lua_State *caller = able_to_call(L);
  if (!lua_checkstack(caller, CALL_SLOTS)) return CLARRAY_NO_MEMORY;
  int top = lua_gettop(caller);
  if (index) lua_pushvalue(L, *index), lua_xmove(L, caller, 1);
  lua_pushcfunction(caller, run_registered);
  lua_pushlightuserdata(caller, request);
  lua_rotate(caller, top + 1, 2);
  binding->raised = CA_BAD_INPUT;
  int outcome = lua_pcall(caller, index ? 2 : 1, LUA_MULTRET, 0);
  if (outcome != LUA_OK) return take_error(caller, binding, outcome, name);
  lua_xmove(caller, L, lua_gettop(caller) - top);
  return CLARRAY_OK;
}

clarray_status ca_host_call(lua_State *L, const char *name, ca_host_body *body, void *arguments) {
  return call(L, NULL, &(request){{.name = name}, body, arguments});
}

clarray_status ca_host_call_on(lua_State *L, int index, const char *name, ca_host_body *body,
                               void *arguments) {
  return call(L, &index, &(request){{.name = name}, body, arguments});
}

const char *clarray_error(lua_State *L) {
  if (!L) return "the lua_State is NULL";
  if (!lua_checkstack(L, CALL_SLOTS)) return "the Lua stack cannot grow";
  const ca_binding *binding = ca_host_binding(L);
  return binding ? binding->host_error
                 : "clarray is not open in this state: call luaL_requiref with luaopen_clarray";
}
