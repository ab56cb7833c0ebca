// The start of a sorted axis, without sorting the rest.
#ifndef CA_OPS_SORT_TOP_H
#define CA_OPS_SORT_TOP_H

#include "fuse/node.h"

// The first `count` results of ca_sort and ca_argsort. Lazy.
ca_status ca_top(const ca_array *array, int axis, int64_t count, bool descending, ca_array *values,
                 ca_array *places);

#endif
