// One OpenCL device: its description, its queue, and transfers to and from it.
#ifndef CA_DEVICE_DEVICE_H
#define CA_DEVICE_DEVICE_H

#include "device/pool.h"
#include "device/profile.h"
#include "device/transfer.h"

// In order of preference.
typedef enum ca_device_class {
  CA_DISCRETE_GPU,
  CA_INTEGRATED_GPU,
  CA_CPU,
  CA_OTHER_DEVICE
} ca_device_class;

struct ca_device {
  ca_runtime *runtime;
  cl_platform_id platform;
  cl_device_id id;
  char name[256], platform_name[256], driver[256];
  ca_device_class class;
  int64_t memory, largest_buffer, largest_group, cache_bytes;
  bool rounds_division;
  ca_profile natural_profile, profile;

  // These exist once the device is open.
  cl_context context;
  cl_command_queue queue;
  int queued; // commands since the last wait
  bool large_local_tried, large_local_works;
  ca_pool pool;
  ca_staging staging;
  struct ca_programs *programs;
  struct ca_cache *cache;
};

ca_status ca_device_describe(ca_device *device);
// Does nothing to a device that is open.
ca_status ca_device_open(ca_device *device);
// Opens the device on the host's queue, which it retains with its context.
ca_status ca_device_adopt(ca_device *device, cl_context context, cl_command_queue queue);
// Makes the profile's memory the device's own or the runtime's quota, whichever is less.
void ca_device_apply_quota(ca_device *device);
void ca_device_close(ca_device *device);

ca_status ca_device_flush(ca_device *device);
ca_status ca_device_sync(ca_device *device);
// Takes the result of an enqueue, and waits now and then so that the queue stays bounded.
ca_status ca_device_enqueued(ca_device *device, cl_int code, const char *action);
// Takes the result of a wait for everything in the queue.
ca_status ca_device_drained(ca_device *device, cl_int code, const char *action);

#endif
