// a[key] and a[key] = value.
#include "bind/arguments.h"

#include "bind/module.h"
#include "bind/prompt.h"
#include "fuse/write.h"
#include "ops/compact.h"
#include "ops/scatter.h"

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

// A key as far as it has been read. The index arrays that it borrows stay on the Lua stack.
typedef struct key {
  const ca_array *array;
  ca_selection selection; // of the view that the numbers and ranges make
  int axis, at;           // the next axis of the array, and the view's name for it
  int ranges, picks;      // entries that keep their axis, and the others
  int arrays;
} key;

// As in NumPy, the axes of index arrays go first if a range stands between two picking entries.
static void note_pick(key *key) {
  bool together = key->picks++ == 0 || key->selection.place == key->ranges;
  key->selection.place = together ? key->ranges : 0;
}

static void add_number(lua_State *L, key *key) {
  int64_t index = ca_check_integer(L, -1, "an index");
  int64_t position = check_position(L, index, key->array, key->axis++);
  key->selection.array = ca_view_select(&key->selection.array, key->at, position);
  note_pick(key);
}

static void add_range(lua_State *L, key *key) {
  key->selection.array = slice(L, key->array, key->axis++, &key->selection.array, key->at++);
  key->ranges++;
}

static void add_indices(lua_State *L, key *key, const ca_array *indices) {
  CA_CALL(L, ca_check_indices(indices, &key->array->shape, key->axis));
  key->selection.indices[key->at++] = indices;
  key->axis++;
}

static void check_mask(lua_State *L, const ca_array *array, int axis, const ca_array *mask) {
  bool fits = mask->shape.ndim > 0 && axis + mask->shape.ndim <= array->shape.ndim;
  for (int a = 0; fits && a < mask->shape.ndim; a++)
    fits = mask->shape.dims[a] == array->shape.dims[axis + a];
  if (!fits)
    ca_raise(L, "a mask of shape %s does not match shape %s from axis %d",
             ca_shape_label(&mask->shape).text, ca_shape_label(&array->shape).text, axis + 1);
}

// Makes one axis of `count` neighbours, if their layout allows it.
static bool merge_axes(ca_array *view, int first, int count) {
  ca_array merged = *view;
  for (int a = 1; a < count; a++) merged = ca_view_select(&merged, first, 0);
  merged.shape.dims[first] = ca_shape_split(&view->shape, first, first + count - 1).length;
  return ca_view_reshape(view, &merged.shape, view);
}

static void add_mask(lua_State *L, key *key, const ca_array *mask) {
  check_mask(L, key->array, key->axis, mask);
  int count = merge_axes(&key->selection.array, key->at, mask->shape.ndim) ? 1 : mask->shape.ndim;
  ca_array *indices[CA_MOST_AXES] = {0};
  for (int a = 0; a < count; a++) key->selection.indices[key->at++] = indices[a] = ca_push_array(L);
  CA_CALL(L, count == 1 ? ca_where(mask, indices[0]) : ca_nonzero(mask, indices));
  key->axis += mask->shape.ndim;
}

// Takes the entry on top of the stack.
static void add_entry(lua_State *L, key *key) {
  check_entry_count(L, key->array, key->axis + 1);
  const ca_array *array = ca_test_array(L, -1);
  if (!array) {
    (lua_istable(L, -1) ? add_range : add_number)(L, key);
    lua_pop(L, 1);
    return;
  }
  luaL_checkstack(L, LUA_MINSTACK + CA_MOST_AXES, NULL);
  (array->dtype == CA_BOOL ? add_mask : add_indices)(L, key, array);
  key->arrays++;
  note_pick(key);
}

// Reads the key at position 2.
static void read_key(lua_State *L, const ca_array *array, key *key) {
  *key = (struct key){.array = array, .selection.array = *array};
  if (lua_istable(L, 2)) {
    ca_check_list(L, 2, "the index");
    for (lua_Integer entry = 1; entry <= (lua_Integer)lua_rawlen(L, 2); entry++) {
      lua_rawgeti(L, 2, entry);
      add_entry(L, key);
    }
    return;
  }
  if (lua_type(L, 2) != LUA_TNUMBER && !ca_is_array(L, 2))
    ca_raise(L, "an index is a number, a table or an array, not %s", ca_describe(L, 2));
  lua_pushvalue(L, 2);
  add_entry(L, key);
}

// The key, if it is a mask of the whole shape, which needs no indices.
static const ca_array *whole_mask(lua_State *L, const ca_array *array) {
  const ca_array *mask = ca_test_array(L, 2);
  return mask && mask->dtype == CA_BOOL && ca_shape_equal(&mask->shape, &array->shape) ? mask
                                                                                       : NULL;
}

static int get_named(lua_State *L) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, ca_binding_of(L)->module_ref);
  lua_pushvalue(L, 2);
  // ca.device is a function, and a.device a property.
  bool is_method = lua_rawget(L, -2) == LUA_TFUNCTION && strcmp(lua_tostring(L, 2), "device") != 0;
  return is_method || ca_push_property(L, ca_check_array(L, 1), 2)
             ? 1
             : ca_return_missing(L, "an array");
}

static int get(lua_State *L) {
  if (lua_type(L, 2) == LUA_TSTRING) return get_named(L);
  const ca_array *array = ca_check_array(L, 1);
  bool ends_ipairs = lua_type(L, 2) == LUA_TNUMBER && array->shape.ndim > 0 &&
                     lua_tointeger(L, 2) == array->shape.dims[0] + 1;
  if (ends_ipairs) return 0;
  const ca_array *mask = whole_mask(L, array);
  if (mask) {
    ca_array *result = ca_push_array(L);
    CA_CALL(L, ca_compact(array, mask, result));
    return 1;
  }
  key key;
  read_key(L, array, &key);
  if (key.arrays) {
    ca_array *result = ca_push_array(L);
    CA_CALL(L, ca_gather(&key.selection, result));
    return ca_return_array_or_item(L, result);
  }
  if (key.selection.array.shape.ndim > 0) return ca_return_view(L, &key.selection.array);
  ca_push_item(L, &key.selection.array);
  return 1;
}

static int set(lua_State *L) {
  const ca_array *array = ca_check_array(L, 1), *mask = whole_mask(L, array);
  ca_value value = ca_check_assigned(L, 3, array);
  if (mask && (!value.array || ca_array_size(value.array) == 1)) {
    CA_CALL(L, ca_fill_where(array, mask, value));
    return 0;
  }
  key key;
  read_key(L, array, &key);
  const ca_array *view = &key.selection.array;
  CA_CALL(L, key.arrays    ? ca_scatter(&key.selection, value)
             : value.array ? ca_assign(view, value.array)
                           : ca_assign_scalar(view, &value.scalar));
  return 0;
}

void ca_open_indexing(lua_State *L) {
  static const ca_lua_function metamethods[] = {{"__index", get, 0}, {"__newindex", set, 0}, {0}};
  luaL_getmetatable(L, CA_ARRAY_KEY);
  ca_register(L, metamethods);
  lua_pop(L, 1);
}
