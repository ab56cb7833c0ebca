// The kernels behind reductions: they fold the middle of {outer, length, inner}.
#ifndef CA_OPS_FOLD_H
#define CA_OPS_FOLD_H

#include "ops/elementwise.h"

typedef struct ca_fold {
  ca_function combine; // CA_ADD, CA_MULTIPLY, CA_MINIMUM or CA_MAXIMUM
  bool positions;      // gives where the first extreme is, from 1, in place of its value
  ca_split split;      // with a length above 0
} ca_fold;

// Lazy. `shape` has outer * inner elements.
ca_status ca_fold_array(const ca_fold *fold, const ca_array *array, const ca_shape *shape,
                        ca_array *result);

// The name of a combining function in kernels/element/, and the element that it leaves unchanged.
const char *ca_combine_name(ca_function combine);
ca_element ca_combine_identity(ca_function combine, ca_dtype dtype);

#endif
