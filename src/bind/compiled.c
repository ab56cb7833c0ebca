// ca.vectorize, ca.parallel, and sorting by a comparator.
#include "bind/compiled.h"

#include "bind/arguments.h"
#include "ops/gather.h"
#include "ops/sort/sort.h"

static const ca_array *first_array(lua_State *L, int count) {
  for (int index = 1; index <= count; index++)
    if (ca_is_array(L, index)) return ca_test_array(L, index);
  return NULL;
}

int ca_call_vectorized(lua_State *L) {
  static const ca_dtype of_scalars[] = {CA_BOOL, CA_INT64, CA_FLOAT64, CA_COMPLEX128};
  int count = lua_gettop(L);
  if (count > CA_MOST_LUA_ARGUMENTS)
    ca_raise(L, "the function can take at most %d arguments", CA_MOST_LUA_ARGUMENTS);
  ca_request request = {CA_FOR_ELEMENTS, count,
                        .real = lua_tointeger(L, lua_upvalueindex(CA_VECTORIZED_PRECISION))};
  const ca_array *beside = first_array(L, count);
  ca_value arguments[CA_MOST_LUA_ARGUMENTS];
  for (int a = 0; a < count; a++) {
    ca_value *value = &arguments[a];
    *value = ca_check_value(L, a + 1, beside);
    request.is_scalar[a] = !value->array;
    request.dtypes[a] = value->array ? value->array->dtype : of_scalars[value->scalar.kind];
    if (!beside) beside = value->array;
  }
  ca_lua_host host;
  ca_closure closure = ca_push_closure(L, lua_upvalueindex(CA_VECTORIZED_FUNCTION), request,
                                       beside ? ca_array_device(beside) : NULL, &host);
  for (int a = 0; a < count; a++) ca_test_array(L, a + 1); // a metamethod may have freed it
  ca_array *results[CA_MOST_LUA_RESULTS];
  for (int v = 0; v < closure.translation->result_count; v++) results[v] = ca_push_array(L);
  CA_CALL(L, ca_vectorized(&closure, arguments, results));
  return closure.translation->result_count;
}

static int vectorize(lua_State *L) {
  ca_check_options(L, 2, "precision");
  ca_check_compilable(L, 1, "the argument");
  ca_dtype precision = ca_option_precision(L, 2, CA_DTYPE_COUNT);
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_pushvalue(L, lua_upvalueindex(2));
  if (!lua_iscfunction(L, 1) || !lua_getupvalue(L, 1, CA_VECTORIZED_FUNCTION)) lua_pushvalue(L, 1);
  lua_pushinteger(L, precision);
  lua_pushcclosure(L, ca_call_vectorized, CA_VECTORIZED_PRECISION);
  return 1;
}

static int parallel(lua_State *L) {
  ca_check_trusted(L, "a parallel loop");
  ca_check_options(L, 3, "precision");
  ca_shape shape = ca_check_shape(L, 1);
  if (shape.ndim < 1 || shape.ndim > CA_MOST_PARALLEL_AXES)
    ca_raise(L, "the loop must have one to three axes, not %d", shape.ndim);
  ca_check_compilable(L, 2, "the body");
  ca_request request = {CA_FOR_INDICES, shape.ndim,
                        .real = ca_option_precision(L, 3, CA_DTYPE_COUNT)};
  for (int axis = 0; axis < shape.ndim; axis++)
    request.dtypes[axis] = ca_is_small(shape.dims[axis]) ? CA_INT32 : CA_INT64;
  ca_lua_host host;
  for (int axis = 0; axis < shape.ndim; axis++) host.host.extents[axis] = shape.dims[axis];
  ca_closure closure = ca_push_closure(L, 2, request, NULL, &host);
  CA_CALL(L, ca_parallel(&closure, &shape));
  return 0;
}

ca_array *ca_push_sorted_by(lua_State *L, const ca_array *array, int axis, bool descending,
                            bool gives_places) {
  int less = lua_gettop(L);
  ca_check_compilable(L, less, "less");
  ca_device *device = ca_array_device(array);
  // In doubles where there are any, so that it orders float32 keys as it would in Lua.
  ca_request request = {CA_FOR_ORDER, 2, ca_dtype_default(device, CA_REAL),
                        .dtypes = {array->dtype, array->dtype}};
  ca_array *result = ca_push_array(L), *held = ca_push_array(L);
  ca_array_share(array, held); // looking up a capture may run code that frees the array
  ca_lua_host host;
  ca_closure closure = ca_push_closure(L, less, request, device, &host);
  CA_CALL(L, ca_merge_sort(&closure, held, axis, descending, gives_places, result));
  ca_array_release(held);
  lua_settop(L, less + 1);
  return result;
}

int ca_return_keyed_by(lua_State *L, const ca_array *keys, const ca_array *values,
                       bool descending) {
  CA_CALL(L, ca_check_keyed(keys, values));
  ca_array *sorted[] = {ca_push_array(L), ca_push_array(L)};
  ca_array_share(keys, sorted[0]);
  ca_array_share(values, sorted[1]);
  lua_pushvalue(L, -3);
  ca_array *order = ca_push_sorted_by(L, keys, 0, descending, true);
  for (int s = 0; s < 2; s++) CA_CALL(L, ca_take(sorted[s], order, 0, sorted[s]));
  ca_array_release(order);
  lua_pop(L, 2);
  return 2;
}

void ca_open_compiled(lua_State *L) {
  static const ca_lua_function functions[] = {
      {"vectorize", vectorize, 0}, {"parallel", parallel, 0}, {0}};
  ca_register(L, functions);
}
