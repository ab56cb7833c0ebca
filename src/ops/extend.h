// Continues an array beyond the ends of its axes, which pads and rolls it.
#ifndef CA_OPS_EXTEND_H
#define CA_OPS_EXTEND_H

#include "fuse/node.h"

// As in NumPy's pad.
typedef enum ca_extension { CA_EDGE, CA_REFLECT, CA_SYMMETRIC, CA_WRAP } ca_extension;

// A lazy array of `shape`, in which `array` starts `before` places along each axis. An empty axis
// must stay empty.
ca_status ca_extend(const ca_array *array, const ca_shape *shape, const int64_t *before,
                    ca_extension mode, ca_array *result);

#endif
