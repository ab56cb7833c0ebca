// Large transfers through pinned memory, which a GPU reaches at the speed of its bus.
#ifndef CA_DEVICE_PINNED_H
#define CA_DEVICE_PINNED_H

#include "device/device.h"

// Whether a transfer of this size should go through pinned memory, which this call then provides.
bool ca_pinned_serves(ca_device *device, int64_t size);
// Both wait for the transfer.
cl_int ca_pinned_read(const ca_buffer *buffer, int64_t offset, int64_t size, void *bytes);
cl_int ca_pinned_write(const ca_buffer *buffer, int64_t offset, int64_t size, const void *bytes);
// Pinned room for a small read, which NVIDIA finishes 3 us sooner than one into other memory; or
// NULL.
char *ca_pinned_inbox(ca_device *device, int64_t size);
void ca_pinned_free(ca_device *device);

#endif
