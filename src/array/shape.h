// The lengths of an array's axes. Axes count from 0 in C.
#ifndef CA_ARRAY_SHAPE_H
#define CA_ARRAY_SHAPE_H

#include "device/status.h"

enum { CA_MOST_AXES = 8 };
// A lazy array needs no memory, so its size has a limit of its own.
#define CA_MOST_ELEMENTS ((int64_t)1 << 40)

typedef struct ca_shape {
  int ndim;
  int64_t dims[CA_MOST_AXES];
} ca_shape;

// A shape seen as {outer, length, inner} around some neighbouring axes.
typedef struct ca_split {
  int64_t outer, length, inner;
} ca_split;

static inline ca_shape ca_vector_shape(int64_t length) { return (ca_shape){1, {length}}; }

int64_t ca_shape_size(const ca_shape *shape);
// Refuses a shape of more than CA_MOST_ELEMENTS, giving its size in bytes.
ca_status ca_shape_check(ca_runtime *runtime, const ca_shape *shape, int element_size);
bool ca_shape_equal(const ca_shape *a, const ca_shape *b);
// Widens `shape` so that it also covers `other`.
ca_status ca_shape_broadcast(ca_runtime *runtime, ca_shape *shape, const ca_shape *other);
ca_split ca_shape_split(const ca_shape *shape, int first_axis, int last_axis);
// "{4, 5}", for messages.
ca_label ca_shape_label(const ca_shape *shape);

#endif
