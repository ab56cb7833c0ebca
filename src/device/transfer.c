#include "device/transfer.h"

#include "device/loan.h"
#include "device/pinned.h"
#include "device/runtime.h"

#include <stdlib.h>
#include <string.h>

// A second copy of a small transfer costs less than waiting for the device.
enum { SMALL_TRANSFER = 64 << 10, OUTBOX_BYTES = 4 * SMALL_TRANSFER, OUTBOX_ALIGNMENT = 16 };

static cl_int read_directly(const ca_buffer *buffer, int64_t offset, int64_t size, void *bytes) {
  cl_command_queue queue = buffer->device->queue;
  char *inbox = ca_pinned_inbox(buffer->device, size);
  cl_int code = clEnqueueReadBuffer(queue, buffer->memory, !inbox, offset, size,
                                    inbox ? inbox : bytes, 0, NULL, NULL);
  if (inbox && code == CL_SUCCESS && (code = clFinish(queue)) == CL_SUCCESS)
    memcpy(bytes, inbox, size);
  return code;
}

ca_status ca_buffer_read(const ca_buffer *buffer, int64_t offset, int64_t size, void *bytes) {
  if (size == 0) return CA_OK;
  CA_TRY(ca_check_available(buffer));
  ca_device *device = buffer->device;
  device->runtime->stats.bytes_read += size;
  cl_int code = (ca_pinned_serves(device, size) ? ca_pinned_read : read_directly)(buffer, offset,
                                                                                  size, bytes);
  return ca_device_drained(device, code, "read an array back");
}

static ca_status write_later(ca_buffer *buffer, int64_t offset, int64_t size, const void *bytes) {
  ca_device *device = buffer->device;
  ca_staging *staging = &device->staging;
  if (!staging->outbox) staging->outbox = malloc(OUTBOX_BYTES);
  if (!staging->outbox) return CA_NO_HOST_MEMORY(device->runtime);
  if (staging->outbox_used + size > OUTBOX_BYTES) CA_TRY(ca_device_sync(device));
  const char *copy = memcpy(staging->outbox + staging->outbox_used, bytes, size);
  staging->outbox_used += ca_round_up(size, OUTBOX_ALIGNMENT);
  cl_int code = clEnqueueWriteBuffer(device->queue, buffer->memory, CL_FALSE, offset, size, copy, 0,
                                     NULL, NULL);
  return ca_device_enqueued(device, code, "upload an array");
}

ca_status ca_buffer_write(ca_buffer *buffer, int64_t offset, int64_t size, const void *bytes) {
  if (size == 0) return CA_OK;
  CA_TRY(ca_check_available(buffer));
  if (size <= SMALL_TRANSFER) return write_later(buffer, offset, size, bytes);
  ca_device *device = buffer->device;
  cl_int code = ca_pinned_serves(device, size)
                    ? ca_pinned_write(buffer, offset, size, bytes)
                    : clEnqueueWriteBuffer(device->queue, buffer->memory, CL_TRUE, offset, size,
                                           bytes, 0, NULL, NULL);
  return ca_device_enqueued(device, code, "upload an array");
}

typedef struct part {
  const ca_buffer *buffer;
  int64_t offset, size;
} part;

// The visitor may run a finalizer that revokes a loan, so the memory is retained.
static ca_status visit_mapped(part part, cl_map_flags flags, ca_visitor *visit, void *context) {
  ca_device *device = part.buffer->device;
  cl_mem memory = part.buffer->memory;
  cl_int code;
  void *bytes = clEnqueueMapBuffer(device->queue, memory, CL_TRUE, flags, part.offset, part.size, 0,
                                   NULL, NULL, &code);
  CA_TRY(ca_device_drained(device, code, "map an array"));
  clRetainMemObject(memory);
  ca_status status = visit(bytes, part.size, context);
  code = clEnqueueUnmapMemObject(device->queue, memory, bytes, 0, NULL, NULL);
  clReleaseMemObject(memory);
  return status == CA_OK ? ca_device_enqueued(device, code, "unmap an array") : status;
}

ca_status ca_buffer_visit(const ca_buffer *buffer, int64_t offset, int64_t size, ca_visitor *visit,
                          void *context) {
  CA_TRY(ca_check_available(buffer));
  ca_runtime *runtime = buffer->device->runtime;
  if (buffer->device->class == CA_CPU && size > SMALL_TRANSFER) {
    runtime->stats.bytes_read += size;
    return visit_mapped((part){buffer, offset, size}, CL_MAP_READ, visit, context);
  }
  void *bytes = malloc(ca_max(size, 1));
  if (!bytes) return CA_NO_HOST_MEMORY(runtime);
  ca_status status = ca_buffer_read(buffer, offset, size, bytes);
  if (status == CA_OK) status = visit(bytes, size, context);
  free(bytes);
  return status;
}

static ca_status write_to(void *bytes, int64_t size, void *buffer) {
  return ca_buffer_write(buffer, 0, size, bytes);
}

static ca_status read_from(void *bytes, int64_t size, void *context) {
  const part *source = context;
  return ca_buffer_read(source->buffer, source->offset, size, bytes);
}

// A CPU's buffer is host memory, so the other device reads or writes it in place.
ca_status ca_buffer_transfer(ca_buffer *to, const ca_buffer *from, int64_t offset, int64_t size) {
  if (to->device->class != CA_CPU || size <= SMALL_TRANSFER)
    return ca_buffer_visit(from, offset, size, write_to, to);
  return visit_mapped((part){to, 0, size}, CL_MAP_WRITE_INVALIDATE_REGION, read_from,
                      &(part){from, offset, size});
}

ca_status ca_buffer_copy(ca_buffer *to, const ca_buffer *from, int64_t size) {
  if (size == 0) return CA_OK;
  CA_TRY(ca_check_available(from));
  cl_int code =
      clEnqueueCopyBuffer(to->device->queue, from->memory, to->memory, 0, 0, size, 0, NULL, NULL);
  return ca_device_enqueued(to->device, code, "copy an array");
}

ca_status ca_buffer_zero(ca_buffer *buffer, int64_t size) {
  if (size == 0) return CA_OK;
  // A wide pattern fills faster, and the buffer's padding has room for the excess.
  static const cl_uint zeros[4] = {0};
  cl_int code = clEnqueueFillBuffer(buffer->device->queue, buffer->memory, zeros, sizeof zeros, 0,
                                    ca_round_up(size, sizeof zeros), 0, NULL, NULL);
  return ca_device_enqueued(buffer->device, code, "clear a buffer");
}
