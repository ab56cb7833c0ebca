// Builds programs of one kernel each, and finds them again in memory or on disk.
#ifndef CA_DEVICE_PROGRAM_H
#define CA_DEVICE_PROGRAM_H

#include "device/device.h"
#include "device/hash.h"
#include "template/template.h"

// `key` stands for everything that the source is rendered from. Kernels belong to the cache, and
// last until the next build.
cl_kernel ca_program_find(ca_device *device, ca_hash key);
ca_status ca_program_build(ca_device *device, ca_hash key, const ca_source *source,
                           cl_kernel *kernel);
void ca_programs_free(ca_device *device);

#endif
