// Device buffers, kept for reuse. The queue is in order, so a buffer may be released as soon as
// the last command that uses it is enqueued.
#ifndef CA_DEVICE_POOL_H
#define CA_DEVICE_POOL_H

#include "device/status.h"

#include <CL/cl.h>

typedef struct ca_device ca_device;

// Readable bytes after the end of every buffer but a loan: a kernel's last load is a whole vector.
enum { CA_BUFFER_PADDING = 256 };

typedef struct ca_buffer {
  cl_mem memory;
  ca_device *device;
  int64_t capacity;
  bool cached;          // the library's own, so the statistics leave it out
  bool exported;        // someone else holds the memory too, so it is never reused
  struct ca_loan *loan; // if the memory is the host's
  struct ca_buffer *next_idle;
} ca_buffer;

// Whether it exists, and only the library can reach its memory.
static inline bool ca_buffer_is_private(const ca_buffer *buffer) {
  return buffer && !buffer->loan && !buffer->exported;
}

enum { CA_POOL_CLASSES = 64 * 8 };

typedef struct ca_pool {
  ca_buffer *idle[CA_POOL_CLASSES];
  int64_t bytes_in_use, bytes_idle;
} ca_pool;

// Fails for a size that the device could never hold.
ca_status ca_buffer_check_size(ca_device *device, double size);
// The contents are arbitrary.
ca_status ca_buffer_new(ca_device *device, int64_t size, ca_buffer **buffer);
// Does nothing to a NULL buffer, and leaves one behind.
void ca_buffer_release(ca_buffer **buffer);
// Takes a buffer out of the statistics until it is released.
void ca_buffer_mark_cached(ca_buffer *buffer);
// Gives the idle buffers back to the driver.
void ca_pool_trim(ca_pool *pool);

// Declares a buffer that is released when it goes out of scope.
#define CA_SCOPED_BUFFER(name) __attribute__((cleanup(ca_buffer_release))) ca_buffer *name = NULL

#endif
