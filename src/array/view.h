// Arithmetic on layouts. A view made here borrows its storage: ca_array_share keeps one.
#ifndef CA_ARRAY_VIEW_H
#define CA_ARRAY_VIEW_H

#include "array/array.h"

// The first elements of a storage, row-major in `shape`.
ca_array ca_view_whole(ca_storage *storage, const ca_shape *shape);

bool ca_view_is_contiguous(const ca_array *array);
// Whether the array's elements, in order, are exactly its storage's.
bool ca_view_is_whole(const ca_array *array);

// The same elements in the same order, on as few axes as possible, and at least one.
ca_array ca_view_collapse(const ca_array *array);
// False if the elements cannot take the new shape without moving.
bool ca_view_reshape(const ca_array *array, const ca_shape *shape, ca_array *view);
ca_status ca_view_broadcast(const ca_array *array, const ca_shape *shape, ca_array *view);

// `order[a]` is the axis of `array` that becomes axis `a`.
ca_array ca_view_permute(const ca_array *array, const int *order);
ca_array ca_view_move_axis(const ca_array *array, int from, int to);
ca_array ca_view_slice(const ca_array *array, int axis, int64_t first, int64_t count, int64_t step);
// Keeps one position of an axis, and drops the axis.
ca_array ca_view_select(const ca_array *array, int axis, int64_t position);
// The array must have fewer than CA_MOST_AXES.
ca_array ca_view_insert_axis(const ca_array *array, int axis, int64_t length, int64_t stride);

#endif
