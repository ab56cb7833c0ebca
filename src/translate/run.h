// The three ways to run a translated function, one for each ca_purpose.
#ifndef CA_TRANSLATE_RUN_H
#define CA_TRANSLATE_RUN_H

#include "ops/elementwise.h"
#include "translate/launch.h"

// Broadcasts the arguments, and gives an array for each of the function's results. They are lazy,
// unless the function can fail or has too many operands for a node.
ca_status ca_vectorized(const ca_closure *closure, const ca_value *arguments,
                        ca_array *const *results);

enum { CA_MOST_PARALLEL_AXES = 3 };

// Calls the function with the indices of each position in `shape`.
ca_status ca_parallel(const ca_closure *closure, const ca_shape *shape);

// A stable sort along `axis`, with the function as `<`. Gives the places, from 1, or the values.
ca_status ca_merge_sort(const ca_closure *less, const ca_array *array, int axis, bool descending,
                        bool gives_places, ca_array *result);

// Positions for each group of a kernel that calls the function once for each.
int64_t ca_closure_span(const ca_closure *closure, int64_t size);

#endif
