// Moves bytes between the host and buffers. Offsets and sizes are in bytes.
#ifndef CA_DEVICE_TRANSFER_H
#define CA_DEVICE_TRANSFER_H

#include "device/pool.h"

typedef struct ca_pinned {
  cl_mem memory;
  char *bytes; // NULL until it is made
} ca_pinned;

// A device's host memory for transfers. Each part is made when it is first needed.
typedef struct ca_staging {
  char *outbox; // small writes wait here, so that the host need not wait for them
  int64_t outbox_used;
  ca_pinned slots, inbox; // for large transfers, and for small reads
} ca_staging;

// Both return when the host's memory is free again.
ca_status ca_buffer_read(const ca_buffer *buffer, int64_t offset, int64_t size, void *bytes);
ca_status ca_buffer_write(ca_buffer *buffer, int64_t offset, int64_t size, const void *bytes);
// Shows a part of a buffer to `visit`, which must return. On a CPU that takes no copy.
typedef ca_status ca_visitor(void *bytes, int64_t size, void *context);
ca_status ca_buffer_visit(const ca_buffer *buffer, int64_t offset, int64_t size, ca_visitor *visit,
                          void *context);
// Fills the start of `to` from a buffer of another device.
ca_status ca_buffer_transfer(ca_buffer *to, const ca_buffer *from, int64_t offset, int64_t size);

// These two stay on the device.
ca_status ca_buffer_copy(ca_buffer *to, const ca_buffer *from, int64_t size);
ca_status ca_buffer_zero(ca_buffer *buffer, int64_t size);

#endif
