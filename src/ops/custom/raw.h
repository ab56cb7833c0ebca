// Kernels that users write in OpenCL C.
#ifndef CA_OPS_CUSTOM_RAW_H
#define CA_OPS_CUSTOM_RAW_H

#include "array/array.h"
#include "device/hash.h"
#include "ops/custom/signature.h"

// Starts as {0}. The source is the caller's to free.
typedef struct ca_raw_kernel {
  ca_source source;
  ca_hash key;
  ca_signature signature;
  bool sees_groups; // so a launch must be whole groups of one size
} ca_raw_kernel;

// Renders and validates, with no device. `template` must outlive the kernel.
ca_status ca_raw_prepare(ca_runtime *runtime, const ca_template *template, const ca_hole *holes,
                         size_t hole_count, const char *name, ca_raw_kernel *kernel);

// An array for a global pointer, a size for a local one, or a value's bytes.
typedef struct ca_raw_argument {
  const ca_array *array;
  const void *bytes;
  size_t size;
} ca_raw_argument;

typedef struct ca_raw_call {
  ca_device *device;
  ca_shape global, group; // of up to three axes; a group of none is chosen here
  ca_raw_argument arguments[CA_MOST_PARAMETERS];
} ca_raw_call;

ca_status ca_raw_run(const ca_raw_kernel *kernel, const ca_raw_call *call);

#endif
