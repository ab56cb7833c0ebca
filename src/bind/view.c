// Functions that rearrange arrays.
#include "bind/arguments.h"

#include "ops/reshape.h"

static int return_reshaped(lua_State *L, const ca_array *array, const ca_shape *shape) {
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_reshape(array, shape, result));
  return 1;
}

static int reshape(lua_State *L) {
  ca_check_last(L, 2, "the shape goes in one table, as in a:reshape {2, 3}");
  ca_shape shape = ca_check_integers(L, 2, "the shape");
  for (int axis = 0; axis < shape.ndim; axis++)
    if (shape.dims[axis] < -1)
      ca_raise(L, "shape %s has a negative length", ca_shape_label(&shape).text);
  return return_reshaped(L, ca_check_array(L, 1), &shape);
}

static int return_copy(lua_State *L, const ca_array *array, ca_dtype dtype) {
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_copy_as(array, dtype, result));
  return 1;
}

static int copy(lua_State *L) {
  ca_check_last(L, 1, "it takes only the array");
  const ca_array *array = ca_check_array(L, 1);
  return return_copy(L, array, array->dtype);
}

static int astype(lua_State *L) {
  ca_check_last(L, 2, "it takes the array and a dtype");
  return return_copy(L, ca_check_array(L, 1), ca_check_dtype(L, 2));
}

static int flatten(lua_State *L) {
  copy(L);
  ca_shape flat = ca_vector_shape(-1);
  return return_reshaped(L, ca_check_array(L, -1), &flat);
}

static int transpose(lua_State *L) {
  ca_check_last(L, 2, "the axes go in one table, as in a:transpose {2, 1}");
  const ca_array *array = ca_check_array(L, 1);
  int ndim = array->shape.ndim, order[CA_MOST_AXES];
  for (int axis = 0; axis < ndim; axis++) order[axis] = ndim - 1 - axis;
  if (!lua_isnoneornil(L, 2)) {
    ca_shape axes = ca_check_axes(L, 2, &array->shape);
    if (axes.ndim != ndim)
      ca_raise(L, "shape %s needs a list of %d axes, not %d", ca_shape_label(&array->shape).text,
               ndim, axes.ndim);
    for (int axis = 0; axis < ndim; axis++) order[axis] = (int)axes.dims[axis];
  }
  ca_array view = ca_view_permute(array, order);
  return ca_return_view(L, &view);
}

// Pushes the second argument, which is axes either bare or as {axis = ...}. False if it is absent.
static bool push_axes_argument(lua_State *L) {
  if (lua_type(L, 2) == LUA_TNUMBER || (lua_istable(L, 2) && lua_rawlen(L, 2) > 0)) {
    ca_check_last(L, 2, "the axes are one argument");
    lua_pushvalue(L, 2);
    return true;
  }
  ca_check_options(L, 2, "axis");
  return ca_push_option(L, 2, "axis");
}

static int squeeze(lua_State *L) {
  ca_array view = *ca_check_array(L, 1);
  bool all = !push_axes_argument(L);
  unsigned axes = all ? 0 : ca_check_axis_set(L, -1, &view.shape);
  ca_label shape = ca_shape_label(&view.shape);
  for (int axis = view.shape.ndim - 1; axis >= 0; axis--) {
    bool single = view.shape.dims[axis] == 1;
    if (axes >> axis & 1 && !single)
      ca_raise(L, "axis %d of shape %s does not have length 1", axis + 1, shape.text);
    if (single && (all || axes >> axis & 1)) view = ca_view_select(&view, axis, 0);
  }
  return ca_return_view(L, &view);
}

static int expand_dims(lua_State *L) {
  const ca_array *array = ca_check_array(L, 1);
  int ndim = array->shape.ndim;
  if (!push_axes_argument(L)) ca_raise(L, "expected the position of the new axis");
  int64_t axis = ca_check_integer(L, -1, "axis");
  if (ndim == CA_MOST_AXES) ca_raise(L, "an array has at most %d axes", CA_MOST_AXES);
  if (axis == 0 || axis > ndim + 1 || axis < -ndim - 1)
    ca_raise(L, "axis %I is out of range for a new axis in shape %s", (lua_Integer)axis,
             ca_shape_label(&array->shape).text);
  ca_array view = ca_view_insert_axis(array, (int)(axis > 0 ? axis - 1 : axis + ndim + 1), 1, 0);
  return ca_return_view(L, &view);
}

static int flip(lua_State *L) {
  ca_array view = *ca_check_array(L, 1);
  unsigned axes = push_axes_argument(L) ? ca_check_axis_set(L, -1, &view.shape) : ~0u;
  for (int axis = 0; axis < view.shape.ndim; axis++)
    if (axes >> axis & 1)
      view = ca_view_slice(&view, axis, view.shape.dims[axis] - 1, view.shape.dims[axis], -1);
  return ca_return_view(L, &view);
}

static int broadcast_to(lua_State *L) {
  ca_check_last(L, 2, "the shape goes in one table, as in a:broadcast_to {2, 3}");
  const ca_array *array = ca_check_array(L, 1);
  ca_shape shape = ca_check_shape(L, 2);
  ca_array view;
  CA_CALL(L, ca_shape_check(ca_array_runtime(array), &shape, ca_dtype_size(array->dtype)));
  CA_CALL(L, ca_view_broadcast(array, &shape, &view));
  return ca_return_view(L, &view);
}

static int concatenate(lua_State *L) {
  ca_check_options(L, 2, "axis");
  int count = lua_istable(L, 1) ? (int)ca_min((int64_t)lua_rawlen(L, 1), INT32_MAX) : 0;
  if (count == 0) ca_raise(L, "expected a list of one or more arrays");
  ca_check_list(L, 1, "the first argument");
  ca_array *arrays = lua_newuserdatauv(L, count * sizeof *arrays, 0);
  lua_createtable(L, count, 0); // keeps the arrays made from tables
  for (int a = 0; a < count; a++) {
    lua_rawgeti(L, 1, a + 1);
    arrays[a] = *ca_check_array_beside(L, -1, a ? arrays : NULL);
    lua_rawseti(L, -2, a + 1);
  }
  int axis = ca_option_axis(L, 2, &arrays[0].shape, 1);
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_concatenate(arrays, count, axis, result));
  return 1;
}

void ca_open_views(lua_State *L) {
  static const ca_lua_function functions[] = {{"reshape", reshape, 0},
                                              {"flatten", flatten, 0},
                                              {"copy", copy, 0},
                                              {"astype", astype, 0},
                                              {"transpose", transpose, 0},
                                              {"squeeze", squeeze, 0},
                                              {"expand_dims", expand_dims, 0},
                                              {"flip", flip, 0},
                                              {"broadcast_to", broadcast_to, 0},
                                              {"concatenate", concatenate, 0},
                                              {0}};
  ca_register(L, functions);
}
