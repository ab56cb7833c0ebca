#include "array/shape.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static int64_t product(const ca_shape *shape, int first, int end) {
  int64_t size = 1;
  for (int axis = first; axis < end; axis++) size *= shape->dims[axis];
  return size;
}

int64_t ca_shape_size(const ca_shape *shape) { return product(shape, 0, shape->ndim); }

ca_status ca_shape_check(ca_runtime *runtime, const ca_shape *shape, int element_size) {
  // Empty axes count as 1, so that no product of some of the axes can overflow either.
  double size = 1;
  for (int axis = 0; axis < shape->ndim; axis++) size *= (double)ca_max(shape->dims[axis], 1);
  if (size <= CA_MOST_ELEMENTS) return CA_OK;
  return CA_FAIL(runtime, CA_BAD_INPUT,
                 "shape %s is too large: it needs %s, and an array has at most 2^40 elements",
                 ca_shape_label(shape).text, ca_bytes_label(size * element_size).text);
}

bool ca_shape_equal(const ca_shape *a, const ca_shape *b) {
  return a->ndim == b->ndim && memcmp(a->dims, b->dims, a->ndim * sizeof *a->dims) == 0;
}

static int64_t length_from_end(const ca_shape *shape, int back) {
  return back <= shape->ndim ? shape->dims[shape->ndim - back] : 1;
}

ca_status ca_shape_broadcast(ca_runtime *runtime, ca_shape *shape, const ca_shape *other) {
  ca_shape both = {.ndim = (int)ca_max(shape->ndim, other->ndim)};
  for (int back = 1; back <= both.ndim; back++) {
    int64_t a = length_from_end(shape, back), b = length_from_end(other, back);
    if (a != b && a != 1 && b != 1)
      return CA_FAIL(
          runtime, CA_BAD_INPUT,
          "shapes %s and %s do not match: from the last axis back, lengths must be equal or 1",
          ca_shape_label(shape).text, ca_shape_label(other).text);
    both.dims[both.ndim - back] = a == 1 ? b : a;
  }
  *shape = both;
  return CA_OK;
}

ca_split ca_shape_split(const ca_shape *shape, int first_axis, int last_axis) {
  return (ca_split){product(shape, 0, first_axis), product(shape, first_axis, last_axis + 1),
                    product(shape, last_axis + 1, shape->ndim)};
}

ca_label ca_shape_label(const ca_shape *shape) {
  ca_label label = {"{"};
  size_t length = 1;
  for (int axis = 0; axis < shape->ndim; axis++)
    length += snprintf(label.text + length, sizeof label.text - length, "%s%" PRId64,
                       axis ? ", " : "", shape->dims[axis]);
  label.text[length] = '}';
  return label;
}
