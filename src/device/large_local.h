// NVIDIA's driver reports 48 KiB of local memory, yet runs kernels that declare several times that.
// Nothing promises this, so a kernel tries it before any relies on it.
#ifndef CA_DEVICE_LARGE_LOCAL_H
#define CA_DEVICE_LARGE_LOCAL_H

#include "device/device.h"

// The profile's large_local_bytes if a group can really use them, and otherwise 0.
int64_t ca_large_local_bytes(ca_device *device);

#endif
