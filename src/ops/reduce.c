#include "ops/reduce.h"

#include "fuse/write.h"
#include "ops/fold.h"

#include <stdlib.h>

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

// Folds each run of neighbouring axes in turn.
static ca_status fold_axes(ca_function combine, bool positions, unsigned axes, ca_array *values) {
  do {
    int first = axes ? __builtin_ctz(axes) : 0, last = first - 1;
    ca_shape shape = values->shape;
    for (; axes >> (last + 1) & 1; axes &= axes - 1) shape.dims[++last] = 1;
    ca_fold fold = {combine, positions, ca_shape_split(&values->shape, first, last)};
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

static bool gives_positions(ca_reduction reduction) {
  return reduction == CA_ARGMIN || reduction == CA_ARGMAX;
}

static ca_status reduce_in_order(ca_reduction reduction, const ca_array *array, unsigned axes,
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
  CA_TRY(count == 0 ? reduce_nothing(reduction, &shape, &values)
                    : fold_axes(combiners[reduction], gives_positions(reduction), axes, &values));
  if (reduction == CA_MEAN)
    return ca_apply_scalar(CA_DIVIDE, &values, ca_integer_scalar(count), result);
  ca_array_share(&values, result);
  return CA_OK;
}

// Lists the axes from the longest step in memory to the shortest. Those without a step stay put.
static void order_by_step(const ca_array *array, int *order) {
  int64_t steps[CA_MOST_AXES];
  for (int axis = 0; axis < array->shape.ndim; axis++) {
    order[axis] = axis;
    steps[axis] = array->shape.dims[axis] > 1 ? llabs(array->strides[axis]) : 0;
  }
  for (int a = 0; a < array->shape.ndim; a++)
    for (int b = a + 1; b < array->shape.ndim; b++)
      if (steps[order[a]] && steps[order[a]] < steps[order[b]]) {
        int longer = order[b];
        order[b] = order[a];
        order[a] = longer;
      }
}

// Reads a transposed array in the order of its memory, unless that would renumber positions.
ca_status ca_reduce(ca_reduction reduction, const ca_array *array, unsigned axes,
                    ca_array *result) {
  if (ca_array_size(array) == 0 || (gives_positions(reduction) && axes & (axes - 1)))
    return reduce_in_order(reduction, array, axes, result);
  int order[CA_MOST_AXES], back[CA_MOST_AXES];
  unsigned moved_axes = 0;
  order_by_step(array, order);
  for (int axis = 0; axis < array->shape.ndim; axis++) {
    back[order[axis]] = axis;
    moved_axes |= (axes >> order[axis] & 1) << axis;
  }
  CA_SCOPED_ARRAY(reduced);
  ca_array moved = ca_view_permute(array, order);
  CA_TRY(reduce_in_order(reduction, &moved, moved_axes, &reduced));
  ca_array restored = ca_view_permute(&reduced, back);
  return ca_whole(&restored, result);
}
