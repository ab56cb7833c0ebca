// The kernel that only moves elements from a load to a write: how element-wise graphs run.
#ifndef CA_FUSE_MAP_H
#define CA_FUSE_MAP_H

#include "fuse/hole.h"

// The arrays have one dtype and size. `transposed_width`, from a survey, may be 0.
ca_status ca_map(const ca_array *from, const ca_array *to, int64_t transposed_width);

// Elements for each group of a kernel that streams through `size` of them: a whole number of
// loads by the whole group.
int64_t ca_stream_span(const ca_profile *profile, int64_t size);

// Whether loading the array is so little work that a CPU gains by unrolling its loop.
bool ca_stream_unrolls(const ca_array *array);

#endif
