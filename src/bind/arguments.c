#include "bind/arguments.h"

#include "bind/module.h"
#include "bind/prompt.h"

#include <string.h>

const char *ca_describe(lua_State *L, int index) {
  switch (lua_type(L, index)) {
  case LUA_TNONE:
  case LUA_TNIL: return lua_pushliteral(L, "nil");
  case LUA_TNUMBER:
  case LUA_TBOOLEAN: return luaL_tolstring(L, index, NULL);
  case LUA_TSTRING:
    if (lua_rawlen(L, index) <= 40)
      return lua_pushfstring(L, "the string '%s'", lua_tostring(L, index));
    break;
  default:
    if (ca_is_array(L, index)) return lua_pushliteral(L, "an array");
  }
  return lua_pushfstring(L, "a %s", luaL_typename(L, index));
}

int64_t ca_check_integer(lua_State *L, int index, const char *what) {
  int whole = 0;
  lua_Integer value = lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &whole) : 0;
  if (!whole) ca_raise(L, "%s must be an integer, not %s", what, ca_describe(L, index));
  return value;
}

double ca_check_number(lua_State *L, int index, const char *what) {
  if (lua_type(L, index) != LUA_TNUMBER)
    ca_raise(L, "%s must be a number, not %s", what, ca_describe(L, index));
  return lua_tonumber(L, index);
}

const char *ca_check_string(lua_State *L, int index, const char *what) {
  if (lua_type(L, index) != LUA_TSTRING)
    ca_raise(L, "%s must be a string, not %s", what, ca_describe(L, index));
  return lua_tostring(L, index);
}

// The position of a Lua string in "first, second, third", or -1.
static int find_word(lua_State *L, int index, const char *list) {
  if (lua_type(L, index) != LUA_TSTRING) return -1;
  size_t length;
  const char *word = lua_tolstring(L, index, &length);
  for (int position = 0; *list; position++) {
    size_t span = strcspn(list, ",");
    if (span == length && memcmp(list, word, length) == 0) return position;
    list += span + strspn(list + span, ", ");
  }
  return -1;
}

static int check_choice(lua_State *L, int index, const char *what, const char *choices) {
  int position = find_word(L, index, choices);
  if (position >= 0) return position;
  index = lua_absindex(L, index);
  ca_raise(L, "%s must be one of %s, not %s%s", what, choices, ca_describe(L, index),
           ca_push_hint(L, index, choices));
}

ca_dtype ca_check_dtype(lua_State *L, int index) {
  index = lua_absindex(L, index);
  for (ca_dtype dtype = 0; dtype < CA_DTYPE_COUNT; dtype++)
    if (find_word(L, index, ca_dtype_name(dtype)) == 0) return dtype;
  if (lua_isnone(L, index)) lua_settop(L, index);
  lua_pushstring(L, ca_dtype_name(0));
  for (ca_dtype dtype = 1; dtype < CA_DTYPE_COUNT; dtype++)
    lua_pushfstring(L, "%s, %s", lua_tostring(L, -1), ca_dtype_name(dtype)), lua_remove(L, -2);
  return check_choice(L, index, "dtype", lua_tostring(L, -1));
}

ca_shape ca_check_integers(lua_State *L, int index, const char *what) {
  index = lua_absindex(L, index);
  if (lua_type(L, index) == LUA_TNUMBER) return ca_vector_shape(ca_check_integer(L, index, what));
  if (!lua_istable(L, index))
    ca_raise(L, "%s must be an integer or a list of them, not %s", what, ca_describe(L, index));
  lua_Integer count = (lua_Integer)lua_rawlen(L, index);
  if (count > CA_MOST_AXES)
    ca_raise(L, "%s has %I entries, and an array has at most %d axes", what, count, CA_MOST_AXES);
  ca_check_list(L, index, what);
  ca_shape list = {.ndim = (int)count};
  for (int entry = 0; entry < list.ndim; entry++) {
    int whole = 0;
    if (lua_rawgeti(L, index, entry + 1) == LUA_TNUMBER)
      list.dims[entry] = lua_tointegerx(L, -1, &whole);
    if (!whole) ca_raise(L, "%s must hold integers, not %s", what, ca_describe(L, -1));
    lua_pop(L, 1);
  }
  return list;
}

ca_shape ca_check_shape(lua_State *L, int index) {
  ca_shape shape = ca_check_integers(L, index, "the shape");
  for (int axis = 0; axis < shape.ndim; axis++)
    if (shape.dims[axis] < 0)
      ca_raise(L, "shape %s has a negative length", ca_shape_label(&shape).text);
  return shape;
}

int ca_resolve_axis(lua_State *L, int64_t axis, const ca_shape *shape) {
  if (axis == 0 || axis > shape->ndim || axis < -shape->ndim)
    ca_raise(L, "axis %I is out of range for shape %s%s", (lua_Integer)axis,
             ca_shape_label(shape).text, axis ? "" : " (axes start at 1)");
  return (int)(axis > 0 ? axis - 1 : axis + shape->ndim);
}

ca_shape ca_check_axes(lua_State *L, int index, const ca_shape *shape) {
  ca_shape axes = ca_check_integers(L, index, "axis");
  unsigned seen = 0;
  for (int entry = 0; entry < axes.ndim; entry++) {
    int axis = ca_resolve_axis(L, axes.dims[entry], shape);
    if (seen >> axis & 1) ca_raise(L, "axis %d is given twice", axis + 1);
    seen |= 1u << axis;
    axes.dims[entry] = axis;
  }
  return axes;
}

unsigned ca_check_axis_set(lua_State *L, int index, const ca_shape *shape) {
  ca_shape axes = ca_check_axes(L, index, shape);
  unsigned set = 0;
  for (int entry = 0; entry < axes.ndim; entry++) set |= 1u << axes.dims[entry];
  return set;
}

// NumPy and Torch take an axis, or the lengths of a shape, as further arguments.
static const char *hint_for_options(lua_State *L, int index, const char *valid) {
  if (!lua_isinteger(L, index)) return "";
  if (strstr(valid, "axis")) return "; an axis is given as {axis = n}";
  int first = luaL_testudata(L, 1, CA_GENERATOR_KEY) ? 2 : 1;
  return index == first + 1 && lua_isinteger(L, first) ? "; a shape is one table, such as {3, 4}"
                                                       : "";
}

static bool is_last(lua_State *L, int index) {
  for (int extra = index + 1; extra <= lua_gettop(L); extra++)
    if (!lua_isnil(L, extra)) return false;
  return true;
}

void ca_check_last(lua_State *L, int index, const char *advice) {
  if (!is_last(L, index)) ca_raise(L, "too many arguments: %s", advice);
}

void ca_check_options(lua_State *L, int index, const char *valid) {
  if (!is_last(L, index))
    ca_raise(L, "too many arguments: the options (%s) go in one table", valid);
  lua_settop(L, index);
  if (lua_isnil(L, index)) return;
  if (!lua_istable(L, index))
    ca_raise(L, "expected a table of options (%s), not %s%s", valid, ca_describe(L, index),
             hint_for_options(L, index, valid));
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
    if (find_word(L, index + 1, valid) < 0)
      ca_raise(L, "unknown option '%s'; the options are %s%s", luaL_tolstring(L, index + 1, NULL),
               valid, ca_push_hint(L, index + 1, valid));
}

bool ca_push_option(lua_State *L, int options, const char *name) {
  if (!lua_istable(L, options)) return false;
  lua_pushstring(L, name);
  if (lua_rawget(L, options) != LUA_TNIL) return true;
  lua_pop(L, 1);
  return false;
}

bool ca_option_boolean(lua_State *L, int options, const char *name, bool fallback) {
  if (!ca_push_option(L, options, name)) return fallback;
  if (!lua_isboolean(L, -1))
    ca_raise(L, "%s must be true or false, not %s", name, ca_describe(L, -1));
  bool value = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return value;
}

int64_t ca_option_integer(lua_State *L, int options, const char *name, int64_t fallback) {
  if (!ca_push_option(L, options, name)) return fallback;
  int64_t value = ca_check_integer(L, -1, name);
  lua_pop(L, 1);
  return value;
}

double ca_option_number(lua_State *L, int options, const char *name, double fallback) {
  if (!ca_push_option(L, options, name)) return fallback;
  double value = ca_check_number(L, -1, name);
  lua_pop(L, 1);
  return value;
}

ca_dtype ca_option_dtype(lua_State *L, int options, ca_dtype fallback) {
  if (!ca_push_option(L, options, "dtype")) return fallback;
  ca_dtype dtype = ca_check_dtype(L, -1);
  lua_pop(L, 1);
  return dtype;
}

int ca_option_axis(lua_State *L, int options, const ca_shape *shape, int fallback) {
  return ca_resolve_axis(L, ca_option_integer(L, options, "axis", fallback), shape);
}

int ca_option_choice(lua_State *L, int options, const char *name, const char *choices) {
  if (!ca_push_option(L, options, name)) return 0;
  int position = check_choice(L, -1, name, choices);
  lua_pop(L, 1);
  return position;
}

ca_dtype ca_option_precision(lua_State *L, int options, ca_dtype fallback) {
  if (!ca_push_option(L, options, "precision")) return fallback;
  bool is_double = check_choice(L, -1, "precision", "float32, float64") == 1;
  lua_pop(L, 1);
  return is_double ? CA_FLOAT64 : CA_FLOAT32;
}
