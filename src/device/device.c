#include "device/device.h"

#include "device/cache.h"
#include "device/fork.h"
#include "device/interrupts.h"
#include "device/pinned.h"
#include "device/program.h"
#include "device/runtime.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_QUEUED = 1024, PREFERRED_GROUP = 256, NVIDIA_VENDOR_ID = 0x10de };

// Questions to a device. A failure is sticky.
typedef struct inquiry {
  cl_device_id id;
  cl_int code;
} inquiry;

// Reads an integer of any width; a query that the device does not know gives 0.
static int64_t number(inquiry *inquiry, cl_device_info name) {
  union {
    cl_uint narrow;
    cl_ulong wide;
  } value = {.wide = 0};
  size_t size = 0;
  cl_int code = clGetDeviceInfo(inquiry->id, name, sizeof value, &value, &size);
  if (code != CL_SUCCESS && code != CL_INVALID_VALUE) inquiry->code = code;
  if (code != CL_SUCCESS) return 0;
  return size == sizeof value.narrow ? value.narrow : (int64_t)value.wide;
}

static ca_device_class classify(inquiry *inquiry) {
  int64_t type = number(inquiry, CL_DEVICE_TYPE);
  if (type & CL_DEVICE_TYPE_GPU)
    return number(inquiry, CL_DEVICE_HOST_UNIFIED_MEMORY) ? CA_INTEGRATED_GPU : CA_DISCRETE_GPU;
  return type & CL_DEVICE_TYPE_CPU ? CA_CPU : CA_OTHER_DEVICE;
}

static ca_profile natural_profile(const ca_device *device, inquiry *inquiry) {
  // Only NVIDIA's own compiler takes PTX, and the warp instructions need compute capability 7.
  enum { COMPUTE_CAPABILITY_MAJOR_NV = 0x4000 };
  bool nvidia = number(inquiry, CL_DEVICE_VENDOR_ID) == NVIDIA_VENDOR_ID &&
                strstr(device->platform_name, "NVIDIA") &&
                number(inquiry, COMPUTE_CAPABILITY_MAJOR_NV) >= 7;
  return (ca_profile){
      // Mesa's CPU driver imitates a GPU: it vectorises across work-items, and cuts long loops
      // short.
      .cpu_shaped = device->class == CA_CPU && !strstr(device->name, "llvmpipe"),
      .group = ca_min(PREFERRED_GROUP, ca_power_of_two_up(device->largest_group + 1) / 2),
      .local_bytes = number(inquiry, CL_DEVICE_LOCAL_MEM_SIZE),
      // Seen to work on capability 9, whose compute units have 228 KiB.
      .large_local_bytes =
          nvidia && number(inquiry, COMPUTE_CAPABILITY_MAJOR_NV) == 9 ? 144 << 10 : 0,
      .compute_units = ca_max(1, number(inquiry, CL_DEVICE_MAX_COMPUTE_UNITS)),
      .forward_progress = nvidia,
      .inline_ptx = nvidia,
      .fp64 = number(inquiry, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
      .fuse = 1,
  };
}

void ca_device_apply_quota(ca_device *device) {
  int64_t quota = device->runtime->quota;
  device->profile.memory = device->natural_profile.memory =
      quota ? ca_min(quota, device->memory) : device->memory;
}

ca_status ca_device_describe(ca_device *device) {
  cl_int code =
      clGetDeviceInfo(device->id, CL_DEVICE_NAME, sizeof device->name, device->name, NULL);
  if (code == CL_SUCCESS)
    code =
        clGetDeviceInfo(device->id, CL_DRIVER_VERSION, sizeof device->driver, device->driver, NULL);
  if (code == CL_SUCCESS)
    code = clGetPlatformInfo(device->platform, CL_PLATFORM_NAME, sizeof device->platform_name,
                             device->platform_name, NULL);
  CA_TRY(ca_check_cl(device->runtime, code, "describe itself"));
  inquiry inquiry = {device->id, CL_SUCCESS};
  device->class = classify(&inquiry);
  device->memory = number(&inquiry, CL_DEVICE_GLOBAL_MEM_SIZE);
  device->largest_buffer = number(&inquiry, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  device->largest_group = ca_max(1, number(&inquiry, CL_DEVICE_MAX_WORK_GROUP_SIZE));
  device->cache_bytes = number(&inquiry, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  device->rounds_division =
      number(&inquiry, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  device->profile = device->natural_profile = natural_profile(device, &inquiry);
  ca_device_apply_quota(device);
  return ca_check_cl(device->runtime, inquiry.code, "describe itself");
}

static ca_status apply_environment(ca_device *device) {
  const char *settings = getenv("CLARRAY_TUNE");
  if (!settings || ca_profile_parse(device, settings) == CA_OK) return CA_OK;
  ca_label reason = {{0}};
  memcpy(reason.text, device->runtime->message, sizeof reason.text - 1);
  return CA_FAIL(device->runtime, CA_BAD_INPUT, "CLARRAY_TUNE: %s", reason.text);
}

static void turn_off_pocl_passes(void) {
  setenv("POCL_FORCE_PARALLEL_OUTER_LOOP", "0", false); // it steps some loops' counters twice
  setenv("POCL_PREGION_VALUE_REMAT", "0", false); // it recomputes values from inputs that changed
}

static void work_around_driver(const ca_device *device) {
  static pthread_once_t for_pocl = PTHREAD_ONCE_INIT, for_intel = PTHREAD_ONCE_INIT;
  if (device->class == CA_CPU && strstr(device->platform_name, "Intel"))
    pthread_once(&for_intel, ca_cut_exit_short_after_fork);
  // Two passes of PoCL 7 make kernels hang or give wrong values, and no build option stops them.
  if (strstr(device->platform_name, "Portable Computing") && strtol(device->driver, NULL, 10) >= 7)
    pthread_once(&for_pocl, turn_off_pocl_passes);
}

ca_status ca_device_open(ca_device *device) {
  CA_TRY(ca_check_not_forked(device->runtime));
  if (device->queue) return CA_OK;
  CA_TRY(apply_environment(device));
  work_around_driver(device);
  CA_HOLD_INTERRUPTS;
  cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                        (cl_context_properties)device->platform, 0};
  cl_int code = CL_SUCCESS;
  if (!device->context)
    device->context = clCreateContext(properties, 1, &device->id, NULL, NULL, &code);
  if (code == CL_SUCCESS)
    device->queue = clCreateCommandQueue(device->context, device->id, 0, &code);
  return ca_check_cl(device->runtime, code, "open");
}

ca_status ca_device_adopt(ca_device *device, cl_context context, cl_command_queue queue) {
  CA_TRY(apply_environment(device));
  work_around_driver(device);
  clRetainContext(device->context = context);
  clRetainCommandQueue(device->queue = queue);
  return CA_OK;
}

void ca_device_close(ca_device *device) {
  if (ca_has_forked()) return; // even a release may wait for a thread that is gone
  if (device->queue) clFinish(device->queue);
  ca_cache_free(device);
  ca_programs_free(device);
  ca_pool_trim(&device->pool);
  ca_pinned_free(device);
  free(device->staging.outbox);
  if (device->queue) clReleaseCommandQueue(device->queue);
  if (device->context) clReleaseContext(device->context);
}

ca_status ca_device_flush(ca_device *device) {
  CA_TRY(ca_check_not_forked(device->runtime));
  return ca_check_cl(device->runtime, clFlush(device->queue), "start its work");
}

ca_status ca_device_drained(ca_device *device, cl_int code, const char *action) {
  CA_TRY(ca_check_cl(device->runtime, code, action));
  device->queued = 0;
  device->staging.outbox_used = 0;
  return CA_OK;
}

ca_status ca_device_sync(ca_device *device) {
  CA_TRY(ca_check_not_forked(device->runtime));
  return ca_device_drained(device, clFinish(device->queue), "finish its work");
}

ca_status ca_device_enqueued(ca_device *device, cl_int code, const char *action) {
  CA_TRY(ca_check_cl(device->runtime, code, action));
  return ++device->queued < MOST_QUEUED ? CA_OK : ca_device_sync(device);
}
