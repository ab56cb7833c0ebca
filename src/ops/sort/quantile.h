// Quantiles, interpolated linearly between neighbours in sorted order.
#ifndef CA_OPS_SORT_QUANTILE_H
#define CA_OPS_SORT_QUANTILE_H

#include "fuse/node.h"

// Bit `a` of `axes` stands for axis `a`. The result is {count, the other axes' elements}, in a
// floating dtype. A NaN among the elements gives NaN, and so do no elements. Lazy.
ca_status ca_quantiles(const ca_array *array, unsigned axes, const double *levels, int64_t count,
                       ca_array *result);

#endif
