// a[key] and a[key] = value.
#include "bind/arguments.h"

#include "bind/module.h"
#include "fuse/write.h"

#include <string.h>

// From Lua's numbering to C's, without a check.
static int64_t from_either_end(int64_t index, int64_t length) {
  return index > 0 ? index - 1 : index == 0 ? -1 : index + length;
}

static _Noreturn void refuse_index(lua_State *L, int64_t index, const ca_array *array, int axis) {
  ca_raise(L, "%I is out of range for axis %d of shape %s%s", (lua_Integer)index, axis + 1,
           ca_shape_label(&array->shape).text, index ? "" : " (indices start at 1)");
}

static int64_t check_position(lua_State *L, int64_t index, const ca_array *array, int axis) {
  int64_t length = array->shape.dims[axis], position = from_either_end(index, length);
  if (position < 0 || position >= length) refuse_index(L, index, array, axis);
  return position;
}

static int64_t range_entry(lua_State *L, int entry, int64_t fallback) {
  static const char *const names[] = {"a range's first index", "a range's last index",
                                      "a range's step"};
  int64_t value =
      lua_rawgeti(L, -1, entry) == LUA_TNIL ? fallback : ca_check_integer(L, -1, names[entry - 1]);
  lua_pop(L, 1);
  return value;
}

// Applies the {first, last, step} on top of the stack to `at`, the view's name for `axis`.
static ca_array slice(lua_State *L, const ca_array *array, int axis, const ca_array *view, int at) {
  if (lua_rawlen(L, -1) > 3)
    ca_raise(L, "a range is {first, last, step}; to pick several positions, index with an array");
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
    if (!lua_isinteger(L, -2))
      ca_raise(L, "a range is {first, last, step}, with no key '%s'", luaL_tolstring(L, -2, NULL));
  int64_t length = array->shape.dims[axis], step = range_entry(L, 3, 1);
  if (step == 0) ca_raise(L, "a range's step must not be 0");
  int64_t ends[] = {range_entry(L, 1, step > 0 ? 1 : -1), range_entry(L, 2, step > 0 ? -1 : 1)};
  int64_t first = from_either_end(ends[0], length), last = from_either_end(ends[1], length);
  // An empty range may end one past either end, as {1, 0} and {n + 1, n} do.
  bool empty = length == 0 || (step > 0 ? last < first : last > first);
  for (int end = 0; end < 2; end++)
    if (!empty || ends[end] > length + 1 || ends[end] < -length - 1)
      check_position(L, ends[end], array, axis);
  return ca_view_slice(view, at, first, empty ? 0 : (last - first) / step + 1, step);
}

static void check_entry_count(lua_State *L, const ca_array *array, lua_Integer count) {
  if (count > array->shape.ndim)
    ca_raise(L, "shape %s has no axis %I to index", ca_shape_label(&array->shape).text, count);
}

static ca_array view_of_entries(lua_State *L, const ca_array *array) {
  lua_Integer count = (lua_Integer)lua_rawlen(L, 2);
  ca_check_list(L, 2, "the index");
  check_entry_count(L, array, count);
  ca_array view = *array;
  for (int axis = 0, at = 0; axis < count; axis++) {
    if (lua_rawgeti(L, 2, axis + 1) == LUA_TTABLE)
      view = slice(L, array, axis, &view, at++);
    else
      view = ca_view_select(&view, at,
                            check_position(L, ca_check_integer(L, -1, "an index"), array, axis));
    lua_pop(L, 1);
  }
  return view;
}

// The view that the key at position 2 names.
static ca_array view_of_key(lua_State *L, const ca_array *array) {
  if (lua_istable(L, 2)) return view_of_entries(L, array);
  if (lua_type(L, 2) != LUA_TNUMBER)
    ca_raise(L, "an index is a number, a table or an array, not %s", ca_describe(L, 2));
  check_entry_count(L, array, 1);
  return ca_view_select(array, 0, check_position(L, ca_check_integer(L, 2, "an index"), array, 0));
}

static int get_named(lua_State *L) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, ca_binding_of(L)->module_ref);
  lua_pushvalue(L, 2);
  // ca.device is a function, and a.device a property.
  bool is_method = lua_rawget(L, -2) == LUA_TFUNCTION && strcmp(lua_tostring(L, 2), "device") != 0;
  if (!is_method && !ca_push_property(L, ca_check_array(L, 1), 2)) lua_pushnil(L);
  return 1;
}

static int get(lua_State *L) {
  if (lua_type(L, 2) == LUA_TSTRING) return get_named(L);
  const ca_array *array = ca_check_array(L, 1);
  bool ends_ipairs = lua_type(L, 2) == LUA_TNUMBER && array->shape.ndim > 0 &&
                     lua_tointeger(L, 2) == array->shape.dims[0] + 1;
  if (ends_ipairs) return 0;
  ca_array view = view_of_key(L, array);
  if (view.shape.ndim > 0) return ca_return_view(L, &view);
  ca_push_item(L, &view);
  return 1;
}

static int set(lua_State *L) {
  const ca_array *array = ca_check_array(L, 1);
  ca_array view = view_of_key(L, array);
  ca_value value = ca_check_assigned(L, 3, array);
  CA_CALL(L, value.array ? ca_assign(&view, value.array) : ca_assign_scalar(&view, &value.scalar));
  return 0;
}

void ca_open_indexing(lua_State *L) {
  static const ca_lua_function metamethods[] = {{"__index", get, 0}, {"__newindex", set, 0}, {0}};
  luaL_getmetatable(L, CA_ARRAY_KEY);
  ca_register(L, metamethods);
  lua_pop(L, 1);
}
