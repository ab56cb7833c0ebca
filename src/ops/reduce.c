#include "ops/reduce.h"

#include "fuse/write.h"
#include "ops/fold.h"

static const ca_function combiners[] = {
    [CA_SUM] = CA_ADD,     [CA_PROD] = CA_MULTIPLY,  [CA_MIN] = CA_MINIMUM,
    [CA_MAX] = CA_MAXIMUM, [CA_ARGMIN] = CA_MINIMUM, [CA_ARGMAX] = CA_MAXIMUM,
    [CA_ANY] = CA_MAXIMUM, [CA_ALL] = CA_MINIMUM,    [CA_COUNT_NONZERO] = CA_ADD,
    [CA_MEAN] = CA_ADD,
};

ca_dtype ca_accumulator_dtype(ca_dtype dtype) {
  if (ca_dtype_kind(dtype) >= CA_REAL) return dtype;
  return dtype == CA_BOOL || ca_dtypes[dtype].is_signed ? CA_INT64 : CA_UINT64;
}

static ca_status cast_for(ca_reduction reduction, const ca_array *array, ca_array *values) {
  switch (reduction) {
  case CA_SUM:
  case CA_PROD: return ca_cast(array, ca_accumulator_dtype(array->dtype), values);
  case CA_ANY:
  case CA_ALL: return ca_cast(array, CA_BOOL, values);
  case CA_COUNT_NONZERO:
    CA_TRY(ca_cast(array, CA_BOOL, values));
    return ca_cast(values, CA_INT64, values);
  case CA_MEAN:
    return ca_cast(array, ca_dtype_promote_scalar(ca_array_device(array), array->dtype, CA_REAL),
                   values);
  default: return ca_cast(array, array->dtype, values);
  }
}

// Reads a transposed array in the order of its memory, which changes no sum or extreme.
static void follow_memory(ca_array *array, int first, int last) {
  if (ca_pending_node(array)) return;
  for (int axis = first + 1; axis <= last; axis++)
    for (int at = axis; at > first && array->strides[at - 1] < array->strides[at]; at--)
      *array = ca_view_move_axis(array, at, at - 1);
}

// Folds each run of neighbouring axes in turn.
static ca_status fold_axes(ca_function combine, bool positions, unsigned axes, ca_array *values) {
  do {
    int first = axes ? __builtin_ctz(axes) : 0, last = first - 1;
    ca_shape shape = values->shape;
    for (; axes >> (last + 1) & 1; axes &= axes - 1) shape.dims[++last] = 1;
    ca_fold fold = {combine, positions, ca_shape_split(&values->shape, first, last)};
    if (!positions) follow_memory(values, first, last);
    CA_TRY(ca_fold_array(&fold, values, &shape, values));
  } while (axes);
  return CA_OK;
}

static ca_status reduce_nothing(ca_reduction reduction, const ca_shape *shape, ca_array *values) {
  if (reduction >= CA_MIN && reduction <= CA_ARGMAX)
    return CA_FAIL(ca_array_runtime(values), CA_BAD_INPUT,
                   "shape %s has no elements to choose from", ca_shape_label(&values->shape).text);
  ca_element identity = ca_combine_identity(combiners[reduction], values->dtype);
  ca_scalar value = ca_scalar_load(values->dtype, &identity);
  return ca_fill(ca_array_device(values), values->dtype, shape, &value, values);
}

ca_status ca_reduce(ca_reduction reduction, const ca_array *array, unsigned axes,
                    ca_array *result) {
  ca_shape shape = array->shape;
  int64_t count = 1;
  for (int axis = 0; axis < shape.ndim; axis++)
    if (axes >> axis & 1) {
      count *= shape.dims[axis];
      shape.dims[axis] = 1;
    }
  CA_SCOPED_ARRAY(values);
  CA_TRY(cast_for(reduction, array, &values));
  bool positions = reduction == CA_ARGMIN || reduction == CA_ARGMAX;
  CA_TRY(count == 0 ? reduce_nothing(reduction, &shape, &values)
                    : fold_axes(combiners[reduction], positions, axes, &values));
  if (reduction == CA_MEAN)
    return ca_apply_scalar(CA_DIVIDE, &values, ca_integer_scalar(count), result);
  ca_array_share(&values, result);
  return CA_OK;
}
