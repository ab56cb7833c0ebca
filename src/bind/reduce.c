// Reductions.
#include "bind/arguments.h"

#include "ops/reduce.h"

static int reduce(lua_State *L) {
  ca_check_options(L, 2, "axis, keepdims");
  const ca_array *array = ca_check_array(L, 1);
  ca_reduction reduction = ca_variant(L);
  bool keepdims = ca_option_boolean(L, 2, "keepdims", false),
       along_axes = ca_push_option(L, 2, "axis");
  if (along_axes && (reduction == CA_ARGMIN || reduction == CA_ARGMAX))
    ca_check_integer(L, -1, "axis");
  unsigned axes =
      along_axes ? ca_check_axis_set(L, -1, &array->shape) : (1u << array->shape.ndim) - 1;
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_reduce(reduction, array, axes, result));
  if (keepdims) return 1;
  for (int axis = array->shape.ndim - 1; axis >= 0; axis--)
    if (axes >> axis & 1) *result = ca_view_select(result, axis, 0);
  return along_axes ? 1 : ca_return_array_or_item(L, result);
}

void ca_open_reductions(lua_State *L) {
  static const ca_lua_function functions[] = {{"sum", reduce, CA_SUM},
                                              {"prod", reduce, CA_PROD},
                                              {"mean", reduce, CA_MEAN},
                                              {"min", reduce, CA_MIN},
                                              {"max", reduce, CA_MAX},
                                              {"argmin", reduce, CA_ARGMIN},
                                              {"argmax", reduce, CA_ARGMAX},
                                              {"any", reduce, CA_ANY},
                                              {"all", reduce, CA_ALL},
                                              {"count_nonzero", reduce, CA_COUNT_NONZERO},
                                              {0}};
  ca_register(L, functions);
}
