// Names that the module or an array lacks. They are nil, so that `if a.name` works. Only where Lua
// is about to fail on that nil does an error come a step early, with a suggestion.
#include "bind/compiled.h"
#include "bind/module.h"
#include "bind/prompt.h"
#include "translate/lookups.h"

#include <string.h>

static bool caller_needs(lua_State *L, const char *name, const lua_Debug *caller) {
  size_t size;
  const char *bytecode = ca_push_bytecode(L, &size);
  return ca_line_needs_field(bytecode, size, caller->currentline, name);
}

int ca_return_missing(lua_State *L, const char *owner) {
  lua_Debug caller;
  const char *name = lua_tostring(L, 2);
  if (*name == '_' || !lua_getstack(L, 1, &caller) || !lua_getinfo(L, "lf", &caller) ||
      caller.currentline < 0 || !caller_needs(L, name, &caller))
    return 0;
  ca_push_part(L, "prompt/suggest");
  lua_getfield(L, -1, "name");
  lua_pushvalue(L, 2);
  lua_pushvalue(L, 1);
  lua_call(L, 2, 1);
  return luaL_error(L, "%s has nothing named '%s'%s", owner, name, lua_tostring(L, -1));
}

enum { MODULE, RANDOM, TEMPLATE, GENERATOR };

// `{dtype = ca.float32}` is NumPy's habit, and as nil it would quietly choose the default.
static int look_up(lua_State *L) {
  static const char *const owners[] = {"clarray", "ca.random", "ca.template", "a generator"};
  if (lua_type(L, 2) != LUA_TSTRING) return 0;
  lua_settop(L, 2);
  for (ca_dtype dtype = 0; ca_variant(L) == MODULE && dtype < CA_DTYPE_COUNT; dtype++)
    if (strcmp(lua_tostring(L, 2), ca_dtype_name(dtype)) == 0) return 1;
  return ca_return_missing(L, owners[ca_variant(L)]);
}

// Pops the table on top of the stack.
static void watch(lua_State *L, int variant) {
  static const ca_lua_function metamethods[][2] = {{{"__index", look_up, MODULE}, {0}},
                                                   {{"__index", look_up, RANDOM}, {0}},
                                                   {{"__index", look_up, TEMPLATE}, {0}},
                                                   {{"__index", look_up, GENERATOR}, {0}}};
  lua_newtable(L);
  ca_register(L, metamethods[variant]);
  lua_setmetatable(L, -2);
  lua_pop(L, 1);
}

void ca_open_suggestions(lua_State *L) {
  lua_getfield(L, -1, "random");
  watch(L, RANDOM);
  lua_getfield(L, -1, "template");
  watch(L, TEMPLATE);
  luaL_getmetatable(L, CA_GENERATOR_KEY);
  lua_getfield(L, -1, "__index");
  watch(L, GENERATOR);
  lua_copy(L, -2, -1);
  watch(L, MODULE);
}
