#include "ops/reshape.h"

#include "fuse/write.h"

#include <inttypes.h>

static ca_status complete_shape(const ca_array *array, const ca_shape *given, ca_shape *shape) {
  ca_runtime *runtime = ca_array_runtime(array);
  int unknown = -1;
  *shape = *given;
  for (int axis = 0; axis < shape->ndim; axis++) {
    if (shape->dims[axis] != -1) continue;
    if (unknown >= 0)
      return CA_FAIL(runtime, CA_BAD_INPUT, "only one length in %s may be -1",
                     ca_shape_label(given).text);
    shape->dims[unknown = axis] = 1;
  }
  CA_TRY(ca_shape_check(runtime, shape, ca_dtype_size(array->dtype)));
  int64_t size = ca_array_size(array), known = ca_shape_size(shape);
  if (unknown >= 0 && known > 0) shape->dims[unknown] = size / known;
  if (ca_shape_size(shape) == size && (unknown < 0 || known > 0)) return CA_OK;
  return CA_FAIL(runtime, CA_BAD_INPUT, "the %" PRId64 " elements of shape %s do not fill shape %s",
                 size, ca_shape_label(&array->shape).text, ca_shape_label(given).text);
}

ca_status ca_reshape(const ca_array *array, const ca_shape *shape, ca_array *result) {
  ca_shape complete;
  ca_array view;
  CA_SCOPED_ARRAY(copy);
  CA_TRY(complete_shape(array, shape, &complete));
  if (!ca_view_reshape(array, &complete, &view)) {
    CA_TRY(ca_copy_as(array, array->dtype, &copy));
    view = ca_view_whole(copy.storage, &complete);
  }
  ca_array_share(&view, result);
  return CA_OK;
}

ca_status ca_concatenate(const ca_array *arrays, int count, int axis, ca_array *result) {
  ca_device *device = ca_array_device(arrays);
  ca_shape shape = arrays[0].shape;
  ca_dtype dtype = arrays[0].dtype;
  for (int a = 1; a < count; a++) {
    ca_shape aligned = arrays[a].shape;
    aligned.dims[axis] = shape.dims[axis];
    if (!ca_shape_equal(&aligned, &shape))
      return CA_FAIL(
          device->runtime, CA_BAD_INPUT, "shapes %s and %s must match except along axis %d",
          ca_shape_label(&arrays[0].shape).text, ca_shape_label(&arrays[a].shape).text, axis + 1);
    shape.dims[axis] += arrays[a].shape.dims[axis];
    CA_TRY(ca_shape_check(device->runtime, &shape, ca_dtype_size(dtype)));
    dtype = ca_dtype_promote(device, dtype, arrays[a].dtype);
  }
  CA_SCOPED_ARRAY(joined);
  CA_TRY(ca_array_new(device, dtype, &shape, &joined));
  int64_t first = 0;
  for (int a = 0; a < count; first += arrays[a++].shape.dims[axis]) {
    ca_array part = ca_view_slice(&joined, axis, first, arrays[a].shape.dims[axis], 1);
    CA_TRY(ca_assign(&part, &arrays[a]));
  }
  ca_array_share(&joined, result);
  return CA_OK;
}
