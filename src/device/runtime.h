// All the state of one lua_State: its devices, its counters and its last error.
#ifndef CA_DEVICE_RUNTIME_H
#define CA_DEVICE_RUNTIME_H

#include "device/device.h"

typedef struct ca_stats {
  int64_t launches;
  int64_t builds;   // programs compiled from source
  int64_t programs; // those, and the ones taken from the disk cache
  int64_t buffers_in_use, bytes_in_use, bytes_peak, bytes_read;
  int64_t bytes_created; // the cost of buffers made because the pool had nothing to reuse
} ca_stats;

// Starts as {0}, and touches no driver until a device is asked for.
struct ca_runtime {
  ca_device *devices;
  int device_count, device_room;
  ca_device *current;
  bool restricted; // the host does not trust its script
  int64_t quota;   // bytes for the buffers of all devices together, or 0
  struct ca_loan *loans;
  uint64_t loans_made;
  bool releasing; // a loan's callback is running
  ca_stats stats;
  struct ca_storage *storages; // all of them
  struct ca_storage *pending;  // every storage that is yet to be computed
  struct ca_trace *trace;      // records launches, if set
  uint64_t clock;              // stamps walks over the graph
  char message[4096];
};

// Fills `devices`, or says what to install.
ca_status ca_runtime_discover(ca_runtime *runtime);
// `wanted` is a number from 1, or part of a name in any letter case.
ca_status ca_runtime_find_device(ca_runtime *runtime, const char *wanted, ca_device **device);
// The open device on which new arrays are made.
ca_status ca_runtime_device(ca_runtime *runtime, ca_device **device);
// Makes the host's queue the current device.
ca_status ca_runtime_adopt(ca_runtime *runtime, cl_command_queue queue);
void ca_runtime_set_quota(ca_runtime *runtime, int64_t bytes);
// Gives every idle buffer back to its driver.
void ca_runtime_trim(ca_runtime *runtime);
// Drops the tables and plans that the devices keep. No operation may be running.
void ca_runtime_drop_caches(ca_runtime *runtime);
ca_status ca_runtime_sync(ca_runtime *runtime);
void ca_runtime_close(ca_runtime *runtime);

#endif
