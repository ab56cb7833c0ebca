// Reads and writes NumPy's .npy files, with a chunk of host memory whatever their size.
#ifndef CA_IO_NPY_H
#define CA_IO_NPY_H

#include "array/array.h"

// A file, or a member of an archive.
typedef struct ca_npy_source {
  ca_runtime *runtime;
  int64_t bytes_left;
  // Reads exactly `size` bytes, which are no more than are left.
  ca_status (*read)(const struct ca_npy_source *source, void *bytes, int64_t size);
  void *handle;
} ca_npy_source;

// float16 loads as float32, and so does float64 on a device without it.
ca_status ca_npy_read(ca_device *device, ca_npy_source *source, ca_array *result);
ca_status ca_npy_load(ca_device *device, const char *path, ca_array *result);
ca_status ca_npy_save(const char *path, const ca_array *array);

#endif
