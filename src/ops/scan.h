// Running sums, products and extremes along an axis.
#ifndef CA_OPS_SCAN_H
#define CA_OPS_SCAN_H

#include "ops/elementwise.h"

// `combine` is CA_ADD, CA_MULTIPLY, CA_MINIMUM or CA_MAXIMUM, and works in `dtype`. Lazy.
// The order of combining depends only on the shape and the profile.
ca_status ca_scan(ca_function combine, const ca_array *array, int axis, ca_dtype dtype,
                  ca_array *result);

// The dtype that NumPy would choose.
ca_dtype ca_scan_dtype(ca_function combine, ca_dtype dtype);

#endif
