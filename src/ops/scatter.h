// Writes through index arrays and masks. Values are broadcast and cast as by ca_assign, and any
// argument may share storage with the target.
#ifndef CA_OPS_SCATTER_H
#define CA_OPS_SCATTER_H

#include "device/kernel.h"
#include "ops/elementwise.h"
#include "ops/gather.h"

// The indices of both must be in range. Of the values for one element, the last is stored.
ca_status ca_scatter(const ca_selection *selection, ca_value values);
// Adds every value: on a CPU first to last, and on a GPU in any order.
ca_status ca_scatter_add(const ca_selection *selection, ca_value values);

// Stores one value wherever `mask`, which broadcasts to the target, is true.
ca_status ca_fill_where(const ca_array *target, const ca_array *mask, ca_value value);

// For a kernel that includes scatter/atomic.cl to add values of `dtype`.
void ca_fill_atomic_holes(ca_kernel *kernel, ca_dtype dtype);

#endif
