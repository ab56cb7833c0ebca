// Stable sorts along an axis, for every dtype. NaN goes last in both directions, and complex
// numbers go by their real parts first. Axes count from 0, and places from 1, as int64.
#ifndef CA_OPS_SORT_SORT_H
#define CA_OPS_SORT_SORT_H

#include "fuse/node.h"

// These three are lazy.
ca_status ca_sort(const ca_array *array, int axis, bool descending, ca_array *result);
ca_status ca_argsort(const ca_array *array, int axis, bool descending, ca_array *result);
// The places that sort by the last of `keys`, then by the one before it, and so on.
ca_status ca_lexsort(const ca_array *keys, int count, int axis, bool descending, ca_array *result);

// Refuses keys and values that do not go together.
ca_status ca_check_keyed(const ca_array *keys, const ca_array *values);
// Sorts the vector `keys`, and moves the first axis of `values` with it.
ca_status ca_sort_by_key(const ca_array *keys, const ca_array *values, bool descending,
                         ca_array *sorted_keys, ca_array *sorted_values);

#endif
