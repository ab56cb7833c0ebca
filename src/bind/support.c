// The argument checks, offered to the parts of the library that are written in Lua.
#include "bind/arguments.h"

#include "bind/module.h"
#include "bind/prompt.h"
#include "ops/extend.h"

static int fail(lua_State *L) { ca_raise(L, "%s", luaL_checkstring(L, 1)); }

static int options(lua_State *L) {
  const char *valid = luaL_checkstring(L, 1);
  ca_check_options(L, 2, valid);
  if (lua_isnil(L, 2)) lua_newtable(L);
  return 1;
}

static int array(lua_State *L) {
  lua_settop(L, 1);
  ca_check_array(L, 1);
  return 1;
}

static int list(lua_State *L) {
  if (lua_istable(L, 1)) ca_check_list(L, 1, luaL_checkstring(L, 2));
  return 0;
}

static int integer(lua_State *L) {
  lua_pushinteger(L, ca_check_integer(L, 1, luaL_checkstring(L, 2)));
  return 1;
}

static int number(lua_State *L) {
  ca_check_number(L, 1, luaL_checkstring(L, 2));
  lua_settop(L, 1);
  return 1;
}

static int integers(lua_State *L) {
  ca_shape list = ca_check_integers(L, 1, luaL_checkstring(L, 2));
  ca_push_shape(L, &list);
  return 1;
}

static int axes(lua_State *L) {
  ca_shape list = ca_check_axes(L, 1, &ca_check_array(L, 2)->shape);
  for (int entry = 0; entry < list.ndim; entry++) list.dims[entry]++;
  ca_push_shape(L, &list);
  return 1;
}

static int axis(lua_State *L) {
  lua_pushinteger(
      L, 1 + ca_resolve_axis(L, ca_check_integer(L, 1, "axis"), &ca_check_array(L, 2)->shape));
  return 1;
}

static int choice(lua_State *L) {
  lua_pushinteger(L, 1 + ca_option_choice(L, 1, luaL_checkstring(L, 2), luaL_checkstring(L, 3)));
  return 1;
}

static int boolean(lua_State *L) {
  lua_pushboolean(L, ca_option_boolean(L, 1, luaL_checkstring(L, 2), lua_toboolean(L, 3)));
  return 1;
}

static int is_freed(lua_State *L) {
  lua_pushboolean(L, ca_is_freed(L, 1));
  return 1;
}

static int unfilled(lua_State *L) {
  const ca_array *like = ca_check_array(L, 1);
  ca_shape shape = ca_check_shape(L, 2);
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_array_new(ca_array_device(like), like->dtype, &shape, result));
  return 1;
}

static int extend(lua_State *L) {
  const ca_array *array = ca_check_array(L, 1);
  ca_shape shape = ca_check_shape(L, 2), before = ca_check_integers(L, 3, "the widths");
  static const char *const modes[] = {"edge", "reflect", "symmetric", "wrap", NULL};
  ca_extension mode = luaL_checkoption(L, 4, NULL, modes);
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_extend(array, &shape, before.dims, mode, result));
  return 1;
}

void ca_push_lua_support(lua_State *L) {
  static const ca_lua_function functions[] = {
      {"fail", fail, 0},         {"options", options, 0}, {"array", array, 0},
      {"list", list, 0},         {"integer", integer, 0}, {"number", number, 0},
      {"integers", integers, 0}, {"axis", axis, 0},       {"axes", axes, 0},
      {"choice", choice, 0},     {"boolean", boolean, 0}, {"is_freed", is_freed, 0},
      {"unfilled", unfilled, 0}, {"extend", extend, 0},   {0}};
  lua_newtable(L);
  ca_register(L, functions);
  ca_add_binning_support(L);
  ca_add_prompt_support(L);
  ca_add_picture_support(L);
  luaL_getmetatable(L, CA_ARRAY_KEY);
  lua_setfield(L, -2, "array_metatable");
  luaL_getmetatable(L, CA_COMPLEX_KEY);
  lua_setfield(L, -2, "complex_metatable");
}
