// Selecting by masks and indices, and scans.
#include "bind/arguments.h"

#include "ops/compact.h"
#include "ops/reshape.h"
#include "ops/scan.h"
#include "ops/scatter.h"

static int where(lua_State *L) {
  bool picks = !lua_isnoneornil(L, 2);
  if (picks == lua_isnoneornil(L, 3) || !lua_isnoneornil(L, 4))
    ca_raise(L, "takes a condition alone, or a condition and two choices");
  const ca_array *condition = ca_check_array(L, 1);
  ca_value choices[2] = {{0}};
  for (int c = 0; picks && c < 2; c++) choices[c] = ca_check_value(L, 2 + c, condition);
  ca_array *result = ca_push_array(L);
  CA_CALL(L,
          picks ? ca_pick(condition, choices[0], choices[1], result) : ca_where(condition, result));
  return 1;
}

static int nonzero(lua_State *L) {
  if (!lua_isnoneornil(L, 2)) ca_raise(L, "takes one argument");
  const ca_array *array = ca_check_array(L, 1);
  if (array->shape.ndim == 0) ca_raise(L, "an array of no axes has no indices: use ca.where");
  ca_array *results[CA_MOST_AXES];
  for (int axis = 0; axis < array->shape.ndim; axis++) results[axis] = ca_push_array(L);
  CA_CALL(L, ca_nonzero(array, results));
  return array->shape.ndim;
}

// Reads the option `axis`. Without it, replaces *array with a vector of its elements.
static int axis_or_flatten(lua_State *L, int options, const ca_array **array) {
  if (ca_push_option(L, options, "axis")) return ca_option_axis(L, options, &(*array)->shape, 1);
  ca_shape flat = ca_vector_shape(ca_array_size(*array));
  ca_array *vector = ca_push_array(L);
  CA_CALL(L, ca_reshape(*array, &flat, vector));
  *array = vector;
  return 0;
}

static const ca_array *check_indices(lua_State *L, const ca_array *array, int axis) {
  const ca_array *indices = ca_check_array_beside(L, 2, array);
  CA_CALL(L, ca_check_indices(indices, &array->shape, axis));
  return indices;
}

static int take(lua_State *L) {
  ca_check_options(L, 3, "axis");
  const ca_array *array = ca_check_array(L, 1);
  int axis = axis_or_flatten(L, 3, &array);
  const ca_array *indices = check_indices(L, array, axis);
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_take(array, indices, axis, result));
  return ca_return_array_or_item(L, result);
}

static int take_along_axis(lua_State *L) {
  ca_check_options(L, 3, "axis");
  const ca_array *array = ca_check_array(L, 1);
  int axis = ca_option_axis(L, 3, &array->shape, -1);
  const ca_array *indices = check_indices(L, array, axis);
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_take_along_axis(array, indices, axis, result));
  return 1;
}

static int scatter_add(lua_State *L) {
  ca_check_options(L, 4, "axis");
  const ca_array *array = ca_check_array(L, 1);
  int axis = ca_option_axis(L, 4, &array->shape, 1);
  ca_selection selection = ca_select_along(array, check_indices(L, array, axis), axis);
  bool holds_fractions = ca_dtype_kind(array->dtype) >= CA_REAL;
  ca_value values = holds_fractions ? ca_check_assigned(L, 3, array) : ca_check_value(L, 3, array);
  CA_CALL(L, ca_scatter_add(&selection, values));
  lua_settop(L, 1);
  return 1;
}

static int scan(lua_State *L) {
  ca_check_options(L, 2, "axis, dtype");
  const ca_array *array = ca_check_array(L, 1);
  ca_function combine = ca_variant(L);
  ca_dtype dtype = ca_option_dtype(L, 2, ca_scan_dtype(combine, array->dtype));
  int axis = axis_or_flatten(L, 2, &array);
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_scan(combine, array, axis, dtype, result));
  return 1;
}

void ca_open_selecting(lua_State *L) {
  static const ca_lua_function functions[] = {{"where", where, 0},
                                              {"nonzero", nonzero, 0},
                                              {"take", take, 0},
                                              {"take_along_axis", take_along_axis, 0},
                                              {"scatter_add", scatter_add, 0},
                                              {"cumsum", scan, CA_ADD},
                                              {"cumprod", scan, CA_MULTIPLY},
                                              {"cummin", scan, CA_MINIMUM},
                                              {"cummax", scan, CA_MAXIMUM},
                                              {0}};
  ca_register(L, functions);
}
