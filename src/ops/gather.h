// Picks elements by index arrays. The results are element-wise nodes, so they fuse both ways.
//
// Indices are integers that count from 1, or from the end if they are negative. Only
// ca_check_indices looks at their values: one out of range gives some element of the storage.
#ifndef CA_OPS_GATHER_H
#define CA_OPS_GATHER_H

#include "fuse/node.h"

// Refuses indices that are not integers or not on that axis. Waits for the device, unless they are
// known to be valid.
ca_status ca_check_indices(const ca_array *indices, const ca_shape *shape, int axis);

// The axes of `indices` replace `axis`.
ca_status ca_take(const ca_array *array, const ca_array *indices, int axis, ca_array *result);
// `indices` has as many axes as `array`, and the two broadcast along all but `axis`.
ca_status ca_take_along_axis(const ca_array *array, const ca_array *indices, int axis,
                             ca_array *result);

// Index arrays for some axes of an array, which broadcast together. It borrows all of them.
typedef struct ca_selection {
  ca_array array;
  const ca_array *indices[CA_MOST_AXES]; // NULL takes all of an axis
  int place;                             // how many of those whole axes come first in the result
} ca_selection;

ca_selection ca_select_along(const ca_array *array, const ca_array *indices, int axis);
ca_status ca_gather(const ca_selection *selection, ca_array *result);

// Offsets into the array's storage, as int64: first of each part that the indices name, and from
// those, of each element of the result.
ca_status ca_selection_starts(const ca_selection *selection, ca_array *starts);
ca_status ca_selection_offsets(const ca_selection *selection, const ca_array *starts,
                               ca_array *offsets);

#endif
