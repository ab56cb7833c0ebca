// Sorting, and selection by rank.
#include "bind/arguments.h"

#include "bind/compiled.h"
#include "ops/reshape.h"
#include "ops/sort/quantile.h"
#include "ops/sort/sort.h"
#include "ops/sort/top.h"

#include <limits.h>

enum { GIVES_VALUES, GIVES_PLACES };

static int sort(lua_State *L) {
  ca_check_options(L, 2, "axis, descending, less");
  const ca_array *array = ca_check_array(L, 1);
  int axis = ca_option_axis(L, 2, &array->shape, -1);
  bool descending = ca_option_boolean(L, 2, "descending", false);
  if (ca_push_option(L, 2, "less"))
    return ca_push_sorted_by(L, array, axis, descending, ca_variant(L) == GIVES_PLACES), 1;
  ca_array *result = ca_push_array(L);
  CA_CALL(L,
          (ca_variant(L) == GIVES_PLACES ? ca_argsort : ca_sort)(array, axis, descending, result));
  return 1;
}

static int sort_by_key(lua_State *L) {
  ca_check_options(L, 3, "descending, less");
  const ca_array *keys = ca_check_array_beside(L, 1, ca_test_array(L, 2));
  const ca_array *values = ca_check_array_beside(L, 2, keys);
  bool descending = ca_option_boolean(L, 3, "descending", false);
  if (ca_push_option(L, 3, "less")) return ca_return_keyed_by(L, keys, values, descending);
  ca_array *sorted_keys = ca_push_array(L), *sorted_values = ca_push_array(L);
  CA_CALL(L, ca_sort_by_key(keys, values, descending, sorted_keys, sorted_values));
  return 2;
}

// The keys are a list of arrays, or the rows of one. They borrow from what this pushes.
static const ca_array *push_keys(lua_State *L, int *count) {
  const ca_array *stacked = ca_test_array(L, 1);
  if (!stacked && !lua_istable(L, 1))
    ca_raise(L, "expected a list of keys, got %s", ca_describe(L, 1));
  if (stacked && stacked->shape.ndim < 2)
    ca_raise(L, "expected a list of keys, or an array with a key in each row");
  if (!stacked) ca_check_list(L, 1, "a list of keys");
  int64_t length = stacked ? stacked->shape.dims[0] : (int64_t)lua_rawlen(L, 1);
  if (length == 0) ca_raise(L, "there must be at least one key");
  if (length > INT_MAX) ca_raise(L, "there are too many keys");
  *count = (int)length;
  ca_array *keys = lua_newuserdatauv(L, length * sizeof *keys, 0);
  lua_newtable(L);
  for (int k = 0; k < length; k++) {
    if (stacked) {
      keys[k] = ca_view_select(stacked, 0, k);
      continue;
    }
    lua_rawgeti(L, 1, k + 1);
    keys[k] = *ca_check_array_beside(L, lua_gettop(L), k ? keys : NULL);
    lua_rawseti(L, -2, k + 1);
  }
  return keys;
}

static int lexsort(lua_State *L) {
  ca_check_options(L, 2, "axis, descending");
  int count;
  const ca_array *keys = push_keys(L, &count);
  int axis = ca_option_axis(L, 2, &keys->shape, -1);
  bool descending = ca_option_boolean(L, 2, "descending", false);
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_lexsort(keys, count, axis, descending, result));
  return 1;
}

static int topk(lua_State *L) {
  ca_check_options(L, 3, "axis, largest");
  const ca_array *array = ca_check_array(L, 1);
  int64_t count = ca_check_integer(L, 2, "k");
  int axis = ca_option_axis(L, 3, &array->shape, -1);
  bool largest = ca_option_boolean(L, 3, "largest", true);
  ca_array *values = ca_push_array(L), *places = ca_push_array(L);
  CA_CALL(L, ca_top(array, axis, count, largest, values, places));
  return 2;
}

// Pushes the quantiles of argument 1. They start with the axes of `levels`, whose shape is `shape`.
static int push_quantiles(lua_State *L, int options, const double *levels, ca_shape shape) {
  const ca_array *array = ca_check_array(L, 1);
  int64_t count = ca_shape_size(&shape);
  bool keepdims = ca_option_boolean(L, options, "keepdims", false);
  bool along_axes = ca_push_option(L, options, "axis");
  bool one_value = !along_axes && !keepdims && shape.ndim == 0;
  unsigned axes = along_axes ? ca_check_axis_set(L, -1, &array->shape) : UINT_MAX;
  for (int axis = 0; axis < array->shape.ndim; axis++) {
    if (axes >> axis & 1 && !keepdims) continue;
    if (shape.ndim == CA_MOST_AXES)
      ca_raise(L, "the result would have more than %d axes", CA_MOST_AXES);
    shape.dims[shape.ndim++] = axes >> axis & 1 ? 1 : array->shape.dims[axis];
  }
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_quantiles(array, axes, levels, count, result));
  CA_CALL(L, ca_reshape(result, &shape, result));
  return one_value ? ca_return_array_or_item(L, result) : 1;
}

static int median(lua_State *L) {
  ca_check_options(L, 2, "axis, keepdims");
  return push_quantiles(L, 2, &(double){0.5}, (ca_shape){0});
}

// Pushes a userdata of the numbers in an array. A list stays on the host, and so in doubles.
static const double *push_levels(lua_State *L, int index, ca_shape *shape) {
  const ca_array *array = ca_test_array(L, index);
  if (array && ca_dtype_kind(array->dtype) == CA_COMPLEX) ca_raise(L, "q must be real");
  if (!array) ca_check_list(L, index, "q");
  *shape = array ? array->shape : ca_vector_shape((int64_t)lua_rawlen(L, index));
  const char *bytes = array ? ca_push_download(L, array) : NULL;
  int64_t count = ca_shape_size(shape);
  double *levels = lua_newuserdatauv(L, count * sizeof *levels, 0);
  for (int64_t q = 0; q < count; q++) {
    if (array) {
      ca_scalar level = ca_scalar_load(array->dtype, bytes + q * ca_dtype_size(array->dtype));
      levels[q] = level.kind == CA_REAL ? level.re : (double)level.integer;
      continue;
    }
    lua_rawgeti(L, index, q + 1);
    levels[q] = ca_check_number(L, -1, "each q");
    lua_pop(L, 1);
  }
  return levels;
}

static int quantile(lua_State *L) {
  ca_check_options(L, 3, "axis, keepdims");
  ca_shape shape = {0};
  if (!lua_istable(L, 2) && !ca_is_array(L, 2))
    return push_quantiles(L, 3, &(double){ca_check_number(L, 2, "q")}, shape);
  const double *levels = push_levels(L, 2, &shape);
  return push_quantiles(L, 3, levels, shape);
}

void ca_open_sorting(lua_State *L) {
  static const ca_lua_function functions[] = {{"sort", sort, GIVES_VALUES},
                                              {"argsort", sort, GIVES_PLACES},
                                              {"sort_by_key", sort_by_key, 0},
                                              {"lexsort", lexsort, 0},
                                              {"topk", topk, 0},
                                              {"median", median, 0},
                                              {"quantile", quantile, 0},
                                              {0}};
  ca_register(L, functions);
}
