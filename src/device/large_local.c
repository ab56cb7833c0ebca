#include "device/large_local.h"

#include "device/kernel.h"
#include "device/transfer.h"

static ca_status probe(ca_device *device, uint32_t *sum) {
  CA_SCOPED_BUFFER(total);
  CA_TRY(ca_buffer_new(device, sizeof *sum, &total));
  CA_TRY(ca_buffer_zero(total, sizeof *sum));
  ca_kernel kernel;
  ca_kernel_begin(&kernel, device, "group/large_local.cl", (int)device->profile.group);
  ca_kernel_fill_number(&kernel, "bytes", device->profile.large_local_bytes);
  ca_kernel_buffer(&kernel, total);
  CA_TRY(ca_kernel_launch(&kernel, 1));
  return ca_buffer_read(total, 0, sizeof *sum, sum);
}

int64_t ca_large_local_bytes(ca_device *device) {
  int64_t bytes = device->profile.large_local_bytes, words = bytes / 4;
  if (bytes > device->natural_profile.local_bytes && !device->large_local_tried) {
    uint32_t sum = 0;
    ca_status status = probe(device, &sum);
    device->large_local_tried = status != CA_NO_MEMORY;
    device->large_local_works = status == CA_OK && sum == (uint32_t)(words * (words - 1) / 2);
  }
  return bytes <= device->natural_profile.local_bytes || device->large_local_works ? bytes : 0;
}
