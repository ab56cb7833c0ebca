// Counts or weighs the elements in each bin.
#ifndef CA_OPS_HISTOGRAM_H
#define CA_OPS_HISTOGRAM_H

#include "fuse/node.h"

// `bins` holds each element's bin, from 0; one outside the `bin_count` is left out. Without
// `weights`, which have the same shape, the result is int64, and otherwise of their kind's widest
// dtype.
ca_status ca_tally(const ca_array *bins, const ca_array *weights, int64_t bin_count,
                   ca_array *result);

#endif
