// Rearrangements that may have to move elements.
#ifndef CA_OPS_RESHAPE_H
#define CA_OPS_RESHAPE_H

#include "fuse/node.h"

// A view where the layout allows one, and otherwise a lazy copy. One length may be -1.
ca_status ca_reshape(const ca_array *array, const ca_shape *shape, ca_array *result);
// Takes at least one array.
ca_status ca_concatenate(const ca_array *arrays, int count, int axis, ca_array *result);

#endif
