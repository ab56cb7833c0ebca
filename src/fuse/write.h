// Changes to storage that pending nodes may still have to read.
#ifndef CA_FUSE_WRITE_H
#define CA_FUSE_WRITE_H

#include "fuse/node.h"

ca_status ca_check_writable(const ca_array *array);
// Evaluates the pending readers of a storage that has a buffer, or gives them a copy of it.
ca_status ca_detach_readers(ca_storage *storage);
// Gives the array a buffer that nothing pending reads. To read the old contents of that storage
// during the write, make a lazy copy (ca_copy_as) before this call.
ca_status ca_prepare_write(const ca_array *array);

// A lazy copy of `from`, broadcast to `shape` and cast for storing in `to`. As a pending reader, it
// is kept apart from `to` if they share storage.
ca_status ca_assigned_values(const ca_array *to, const ca_shape *shape, const ca_array *from,
                             ca_array *values);
// `values` is a new node with the shape and dtype of `to`, and no other holder. It is used up. All
// of a storage may get another buffer.
ca_status ca_overwrite(const ca_array *to, const ca_array *values);
// Broadcasts and casts `from`, which may overlap `to`.
ca_status ca_assign(const ca_array *to, const ca_array *from);
ca_status ca_assign_scalar(const ca_array *to, const ca_scalar *value);

// A lazy array of one value.
ca_status ca_fill(ca_device *device, ca_dtype dtype, const ca_shape *shape, const ca_scalar *value,
                  ca_array *result);

#endif
