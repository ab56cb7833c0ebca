// Functions that make arrays.
#include "bind/arguments.h"

#include "fuse/write.h"

#include <math.h>

static int array(lua_State *L) {
  ca_check_options(L, 2, "dtype");
  ca_dtype dtype = ca_option_dtype(L, 2, CA_DTYPE_COUNT);
  const ca_array *other = ca_test_array(L, 1);
  if (other) {
    ca_array *result = ca_push_array(L);
    CA_CALL(L, ca_copy_as(other, dtype == CA_DTYPE_COUNT ? other->dtype : dtype, result));
  } else {
    ca_push_from_table(L, 1, NULL, dtype);
  }
  return 1;
}

// The fill is lazy, but one that could never be stored is refused here, where it is asked for.
static int return_filled(lua_State *L, int options, ca_scalar value, ca_kind kind) {
  ca_shape shape = ca_check_shape(L, 1);
  ca_device *device = ca_current_device(L);
  ca_dtype dtype = ca_option_dtype(L, options, ca_dtype_default(device, kind));
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_fill(device, dtype, &shape, &value, result));
  CA_CALL(L, ca_buffer_check_size(device, (double)ca_storage_bytes(result->storage)));
  return 1;
}

static int zeros_or_ones(lua_State *L) {
  ca_check_options(L, 2, "dtype");
  return return_filled(L, 2, ca_integer_scalar(ca_variant(L)), CA_REAL);
}

static int full(lua_State *L) {
  ca_check_options(L, 3, "dtype");
  ca_scalar value;
  if (!ca_test_scalar(L, 2, &value))
    ca_raise(L, "the value must be a number or a boolean, not %s", ca_describe(L, 2));
  return return_filled(L, 3, value, value.kind);
}

// These give the number of the last element, from 0, or -1 if there is none.
static double last_integer_step(lua_State *L, int64_t first, int64_t step) {
  int64_t last = lua_tointeger(L, 2);
  if (!lua_isinteger(L, 2)) {
    double limit = step > 0 ? floor(lua_tonumber(L, 2)) : ceil(lua_tonumber(L, 2));
    last = limit >= 0x1p63 ? INT64_MAX : limit < -0x1p63 ? INT64_MIN : (int64_t)limit;
  }
  if (step > 0 ? last < first : last > first) return -1;
  uint64_t distance = (uint64_t)last - (uint64_t)first;
  uint64_t steps = step > 0 ? distance / step : (0 - distance) / (0 - (uint64_t)step);
  return (double)steps;
}

static double last_real_step(double first, double last, double step) {
  double steps = floor((last - first) / step) + 1;
  for (int tries = 0;
       tries < 3 && (step > 0 ? first + steps * step > last : first + steps * step < last); tries++)
    steps--;
  return fmax(steps, -1);
}

static ca_status make_range(ca_device *device, int64_t count, ca_scalar first, ca_scalar step,
                            ca_dtype dtype, ca_array *result) {
  ca_shape shape = ca_vector_shape(count);
  CA_TRY(ca_positions(device, CA_INT64, &shape, result));
  CA_TRY(ca_apply_scalar(CA_MULTIPLY, result, step, result));
  CA_TRY(ca_apply_scalar(CA_ADD, result, first, result));
  return ca_cast(result, dtype, result);
}

static ca_scalar check_bound(lua_State *L, int index, const char *what) {
  if (!isfinite(ca_check_number(L, index, what))) ca_raise(L, "%s must be finite", what);
  ca_scalar bound;
  ca_test_scalar(L, index, &bound);
  return bound;
}

static int range(lua_State *L) {
  int options = lua_istable(L, 3) ? 3 : 4;
  ca_check_options(L, options, "dtype");
  ca_scalar first = check_bound(L, 1, "first");
  check_bound(L, 2, "last");
  ca_scalar step =
      options == 3 || lua_isnil(L, 3) ? ca_integer_scalar(1) : check_bound(L, 3, "step");
  if (step.integer == 0 && step.re == 0) ca_raise(L, "step must not be 0");
  ca_kind kind = ca_max(first.kind, step.kind);
  if (kind == CA_REAL && step.kind == CA_INTEGER) step = ca_real_scalar((double)step.integer);
  double count =
      1 + (kind == CA_INTEGER ? last_integer_step(L, first.integer, step.integer)
                              : last_real_step(lua_tonumber(L, 1), lua_tonumber(L, 2), step.re));
  if (count > CA_MOST_ELEMENTS)
    ca_raise(L, "it would have %f elements, and an array has at most 2^40", count);
  ca_device *device = ca_current_device(L);
  ca_dtype dtype = ca_option_dtype(L, options, ca_dtype_default(device, kind));
  ca_array *result = ca_push_array(L);
  CA_CALL(L, make_range(device, (int64_t)count, first, step, dtype, result));
  return 1;
}

static int frombytes(lua_State *L) {
  ca_check_options(L, 2, "dtype, shape");
  if (lua_type(L, 1) != LUA_TSTRING) ca_raise(L, "expected a string, not %s", ca_describe(L, 1));
  ca_device *device = ca_current_device(L);
  ca_dtype dtype = ca_option_dtype(L, 2, ca_dtype_default(device, CA_REAL));
  lua_Integer size = (lua_Integer)lua_rawlen(L, 1);
  ca_shape shape = ca_push_option(L, 2, "shape") ? ca_check_shape(L, -1)
                                                 : ca_vector_shape(size / ca_dtype_size(dtype));
  CA_CALL(L, ca_shape_check(device->runtime, &shape, ca_dtype_size(dtype)));
  lua_Integer needed = ca_shape_size(&shape) * ca_dtype_size(dtype);
  if (size != needed)
    ca_raise(L, "the string has %I bytes, but %s of shape %s takes %I", size, ca_dtype_name(dtype),
             ca_shape_label(&shape).text, needed);
  ca_array *result = ca_push_array(L);
  // Booleans must be 0 or 1, whatever the bytes.
  CA_CALL(L, ca_array_upload(device, dtype == CA_BOOL ? CA_UINT8 : dtype, &shape,
                             lua_tostring(L, 1), result));
  CA_CALL(L, ca_cast(result, dtype, result));
  return 1;
}

void ca_open_creation(lua_State *L) {
  static const ca_lua_function functions[] = {{"array", array, 0},
                                              {"zeros", zeros_or_ones, 0},
                                              {"ones", zeros_or_ones, 1},
                                              {"full", full, 0},
                                              {"range", range, 0},
                                              {"frombytes", frombytes, 0},
                                              {0}};
  ca_register(L, functions);
}
