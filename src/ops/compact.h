// Keeps the elements that a mask marks. The result's length is read back, so these wait for the
// device.
#ifndef CA_OPS_COMPACT_H
#define CA_OPS_COMPACT_H

#include "fuse/node.h"

// The row-major positions of the elements that are not zero, from 1, as a vector of int64.
ca_status ca_where(const ca_array *array, ca_array *result);
// The same as one vector of indices for each axis.
ca_status ca_nonzero(const ca_array *array, ca_array *const *results);
// A vector of the values where `mask`, which has their size, is not zero.
ca_status ca_compact(const ca_array *values, const ca_array *mask, ca_array *result);

#endif
