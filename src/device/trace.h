// Records and times the kernels that a runtime launches, while its `trace` is set.
#ifndef CA_DEVICE_TRACE_H
#define CA_DEVICE_TRACE_H

#include "device/hash.h"
#include "device/kernel.h"

// All the launches of one program.
typedef struct ca_traced {
  ca_hash key;
  ca_text name, work, source;
  int64_t launches, bytes, nanoseconds;
} ca_traced;

// Starts as {0}, but for `describe`.
typedef struct ca_trace {
  void (*describe)(const ca_kernel *kernel, ca_text *work);
  ca_traced *kernels; // in the order of their first launches
  int count;
  int64_t begun_at;
  ca_device *device;
  cl_command_queue queue; // the device's own queue keeps no times
} ca_trace;

// Runs a kernel whose arguments are set, after the work before it, and waits for it.
ca_status ca_trace_launch(const ca_kernel *kernel, ca_hash key, cl_kernel compiled, int64_t groups);

typedef struct ca_range {
  int axes;
  size_t first[3], count[3], group[3];
} ca_range;

// The same for a user's own kernel, which is taken to move `bytes`.
ca_status ca_trace_range(ca_device *device, const ca_source *source, ca_hash key,
                         cl_kernel compiled, const ca_range *range, int64_t bytes);

// These go around work that is enqueued in any other way, which the host's clock then times.
// Without a trace they do nothing.
ca_status ca_trace_begin(ca_device *device);
ca_status ca_trace_end(ca_device *device, const char *name, int64_t bytes);
int64_t ca_nanoseconds_now(void);
void ca_trace_free(ca_trace *trace);

#endif
