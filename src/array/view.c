#include "array/view.h"

ca_array ca_view_whole(ca_storage *storage, const ca_shape *shape) {
  ca_array view = {.storage = storage, .dtype = storage->dtype, .shape = *shape};
  int64_t stride = 1;
  for (int axis = shape->ndim - 1; axis >= 0; axis--) {
    view.strides[axis] = stride;
    stride *= ca_max(shape->dims[axis], 1);
  }
  return view;
}

bool ca_view_is_contiguous(const ca_array *array) {
  int64_t stride = 1;
  for (int axis = array->shape.ndim - 1; axis >= 0; axis--) {
    int64_t length = array->shape.dims[axis];
    if (length != 1 && array->strides[axis] != stride) return ca_array_size(array) == 0;
    stride *= length;
  }
  return true;
}

bool ca_view_is_whole(const ca_array *array) {
  return array->offset == 0 && ca_array_size(array) == array->storage->size &&
         ca_view_is_contiguous(array);
}

ca_array ca_view_collapse(const ca_array *array) {
  ca_array view = *array;
  int last = -1;
  for (int axis = 0; axis < array->shape.ndim; axis++) {
    int64_t length = array->shape.dims[axis], stride = array->strides[axis];
    if (length == 1) continue;
    if (last >= 0 && view.strides[last] == length * stride)
      view.shape.dims[last] *= length;
    else
      view.shape.dims[++last] = length;
    view.strides[last] = stride;
  }
  if (last < 0) view.shape.dims[0] = view.strides[0] = 1;
  view.shape.ndim = (int)ca_max(last + 1, 1);
  return view;
}

// Works from the last axis back, cutting each new axis out of one evenly spaced run.
bool ca_view_reshape(const ca_array *array, const ca_shape *shape, ca_array *view) {
  ca_array runs = ca_view_collapse(array), reshaped = ca_view_whole(array->storage, shape);
  int run = runs.shape.ndim - 1;
  for (int axis = shape->ndim - 1; axis >= 0 && ca_shape_size(shape) > 0; axis--) {
    if (runs.shape.dims[run] == 1 && run > 0) run--;
    if (runs.shape.dims[run] % shape->dims[axis] != 0) return false;
    reshaped.strides[axis] = runs.strides[run];
    runs.shape.dims[run] /= shape->dims[axis];
    runs.strides[run] *= shape->dims[axis];
  }
  reshaped.offset = array->offset;
  reshaped.read_only = array->read_only;
  *view = reshaped;
  return true;
}

ca_status ca_view_broadcast(const ca_array *array, const ca_shape *shape, ca_array *view) {
  ca_array wide = *array;
  wide.shape = *shape;
  int added = shape->ndim - array->shape.ndim;
  bool fits = added >= 0;
  for (int axis = 0; fits && axis < shape->ndim; axis++) {
    int64_t length = axis < added ? 1 : array->shape.dims[axis - added];
    fits = length == 1 || length == shape->dims[axis];
    wide.strides[axis] = length == 1 ? 0 : array->strides[axis - added];
    wide.read_only |= length < shape->dims[axis];
  }
  if (!fits)
    return CA_FAIL(ca_array_runtime(array), CA_BAD_INPUT, "shape %s does not broadcast to %s",
                   ca_shape_label(&array->shape).text, ca_shape_label(shape).text);
  *view = wide;
  return CA_OK;
}

ca_array ca_view_permute(const ca_array *array, const int *order) {
  ca_array view = *array;
  for (int axis = 0; axis < array->shape.ndim; axis++) {
    view.shape.dims[axis] = array->shape.dims[order[axis]];
    view.strides[axis] = array->strides[order[axis]];
  }
  return view;
}

ca_array ca_view_move_axis(const ca_array *array, int from, int to) {
  ca_array rest = ca_view_select(array, from, 0);
  return ca_view_insert_axis(&rest, to, array->shape.dims[from], array->strides[from]);
}

ca_array ca_view_slice(const ca_array *array, int axis, int64_t first, int64_t count,
                       int64_t step) {
  ca_array view = *array;
  if (count > 0) view.offset += first * array->strides[axis];
  if (count > 1) view.strides[axis] *= step;
  view.shape.dims[axis] = count;
  return view;
}

ca_array ca_view_select(const ca_array *array, int axis, int64_t position) {
  ca_array view = *array;
  view.offset += position * array->strides[axis];
  view.shape.ndim--;
  for (; axis < view.shape.ndim; axis++) {
    view.shape.dims[axis] = array->shape.dims[axis + 1];
    view.strides[axis] = array->strides[axis + 1];
  }
  return view;
}

ca_array ca_view_insert_axis(const ca_array *array, int axis, int64_t length, int64_t stride) {
  ca_array view = *array;
  for (int later = view.shape.ndim++; later > axis; later--) {
    view.shape.dims[later] = array->shape.dims[later - 1];
    view.strides[later] = array->strides[later - 1];
  }
  view.shape.dims[axis] = length;
  view.strides[axis] = stride;
  return view;
}
