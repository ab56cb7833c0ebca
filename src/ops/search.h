// Looks values up in a sorted vector. The results are element-wise nodes of int64.
#ifndef CA_OPS_SEARCH_H
#define CA_OPS_SEARCH_H

#include "fuse/node.h"

typedef enum ca_search {
  CA_SEARCH_LEFT,  // where each value would go, from 1: before its equals
  CA_SEARCH_RIGHT, // or after them
  CA_SEARCH_BINS,  // between which two of the real edges it lies, from 0, or -1 for none
} ca_search;

ca_status ca_search_sorted(ca_search search, const ca_array *sorted, const ca_array *values,
                           ca_array *result);

#endif
