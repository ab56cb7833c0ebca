// Finds an element by its rank, without sorting.
#ifndef CA_OPS_SORT_RANK_H
#define CA_OPS_SORT_RANK_H

#include "fuse/node.h"

// For each row of a matrix that is not complex, gives three elements of the sorted row: the one
// with `rank` before it, the next if there is one, and the last. Zeros and NaNs lose their signs.
// Lazy.
ca_status ca_find_rank(const ca_array *rows, int64_t rank, ca_array *result);

#endif
