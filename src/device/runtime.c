#include "device/runtime.h"

#include "device/cache.h"
#include "device/fork.h"
#include "device/interrupts.h"
#include "template/text.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64 };

// Devices never move, so the list has room for queues of sub-devices and of devices already open.
enum { SPARE_DEVICES = 8 };

#define INSTALL_ADVICE                                                                             \
  "install your GPU's OpenCL driver, or PoCL to run on the CPU (Debian, Ubuntu: apt install "      \
  "pocl-opencl-icd); clinfo -l shows what OpenCL sees"

typedef struct found_devices {
  cl_platform_id platforms[MOST_DEVICES];
  cl_device_id ids[MOST_DEVICES];
  int count, platform_count;
} found_devices;

static void list_devices(found_devices *found) {
  cl_platform_id platforms[MOST_PLATFORMS];
  cl_uint platform_count = 0;
  if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS) return;
  found->platform_count = (int)ca_min(platform_count, MOST_PLATFORMS);
  for (int p = 0; p < found->platform_count && found->count < MOST_DEVICES; p++) {
    cl_uint room = MOST_DEVICES - found->count, count = 0;
    cl_device_id *ids = found->ids + found->count;
    if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, room, ids, &count) != CL_SUCCESS) continue;
    for (int d = 0; d < ca_min(count, room); d++) found->platforms[found->count++] = platforms[p];
  }
}

static ca_status describe_devices(ca_runtime *runtime, const found_devices *found,
                                  ca_device *devices) {
  for (int d = 0; d < found->count; d++) {
    devices[d] =
        (ca_device){.runtime = runtime, .platform = found->platforms[d], .id = found->ids[d]};
    CA_TRY(ca_device_describe(&devices[d]));
  }
  return CA_OK;
}

ca_status ca_runtime_discover(ca_runtime *runtime) {
  if (runtime->devices) return CA_OK;
  CA_TRY(ca_check_not_forked(runtime));
  ca_watch_for_fork();
  CA_HOLD_INTERRUPTS;
  // PoCL reports no devices to a thread that asks while another is still starting it.
  static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
  found_devices found = {.count = 0};
  pthread_mutex_lock(&starting);
  list_devices(&found);
  pthread_mutex_unlock(&starting);
  if (found.platform_count == 0)
    return CA_FAIL(runtime, CA_DEVICE_FAILED, "no OpenCL platform was found: " INSTALL_ADVICE);
  if (found.count == 0)
    return CA_FAIL(runtime, CA_DEVICE_FAILED,
                   "OpenCL is installed but offers no device: " INSTALL_ADVICE
                   ". If PoCL is installed, set POCL_CACHE_DIR to a folder that it can write");
  ca_device *devices = calloc(found.count + SPARE_DEVICES, sizeof *devices);
  if (!devices) return CA_NO_HOST_MEMORY(runtime);
  ca_status status = describe_devices(runtime, &found, devices);
  if (status != CA_OK) {
    free(devices);
    return status;
  }
  runtime->devices = devices;
  runtime->device_count = found.count;
  runtime->device_room = found.count + SPARE_DEVICES;
  return CA_OK;
}

static ca_device *match_device(ca_runtime *runtime, const char *wanted) {
  char *end;
  long number = strtol(wanted, &end, 10);
  if (*wanted && !*end && number <= MOST_DEVICES)
    return number >= 1 && number <= runtime->device_count ? &runtime->devices[number - 1] : NULL;
  for (int d = 0; d < runtime->device_count; d++)
    if (strcasestr(runtime->devices[d].name, wanted)) return &runtime->devices[d];
  for (int d = 0; d < runtime->device_count; d++)
    if (strcasestr(runtime->devices[d].platform_name, wanted)) return &runtime->devices[d];
  return NULL;
}

static ca_status find_device(ca_runtime *runtime, const char *origin, const char *wanted,
                             ca_device **device) {
  CA_TRY(ca_runtime_discover(runtime));
  *device = match_device(runtime, wanted);
  if (*device) return CA_OK;
  ca_text list = {0};
  for (int d = 0; d < runtime->device_count; d++)
    ca_text_printf(&list, "%s%d: %s", d ? ", " : "", d + 1, runtime->devices[d].name);
  ca_set_message(runtime, "no device matches %s'%s'; the devices are %s", origin, wanted,
                 ca_text_string(&list));
  ca_text_free(&list);
  return CA_BAD_INPUT;
}

ca_status ca_runtime_find_device(ca_runtime *runtime, const char *wanted, ca_device **device) {
  return find_device(runtime, "", wanted, device);
}

static ca_status choose_device(ca_runtime *runtime, ca_device **device) {
  const char *wanted = getenv("CLARRAY_DEVICE");
  if (wanted && *wanted) return find_device(runtime, "CLARRAY_DEVICE=", wanted, device);
  CA_TRY(ca_runtime_discover(runtime));
  *device = runtime->devices;
  for (int d = 1; d < runtime->device_count; d++)
    if (runtime->devices[d].class < (*device)->class) *device = &runtime->devices[d];
  return CA_OK;
}

ca_status ca_runtime_device(ca_runtime *runtime, ca_device **device) {
  if (!runtime->current) CA_TRY(choose_device(runtime, &runtime->current));
  *device = runtime->current;
  return ca_device_open(*device);
}

static ca_status add_device(ca_runtime *runtime, cl_device_id id, ca_device **device) {
  if (runtime->device_count == runtime->device_room)
    return CA_FAIL(runtime, CA_BAD_INPUT, "a state can adopt only %d queues beside one a device",
                   SPARE_DEVICES);
  *device = &runtime->devices[runtime->device_count];
  **device = (ca_device){.runtime = runtime, .id = id};
  clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &(*device)->platform, NULL);
  CA_TRY(ca_device_describe(*device));
  runtime->device_count++;
  return CA_OK;
}

static ca_status device_for(ca_runtime *runtime, cl_command_queue queue, cl_device_id id,
                            ca_device **device) {
  CA_TRY(ca_runtime_discover(runtime));
  for (int d = 0; d < runtime->device_count; d++) {
    *device = &runtime->devices[d];
    if ((*device)->queue == queue || ((*device)->id == id && !(*device)->context)) return CA_OK;
  }
  return add_device(runtime, id, device);
}

ca_status ca_runtime_adopt(ca_runtime *runtime, cl_command_queue queue) {
  cl_context context;
  cl_device_id id;
  cl_command_queue_properties properties;
  CA_TRY(ca_check_not_forked(runtime));
  if (clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL) ||
      clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL) ||
      clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL))
    return CA_FAIL(runtime, CA_BAD_INPUT, "the cl_command_queue is not valid");
  if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
    return CA_FAIL(runtime, CA_BAD_INPUT, "the queue must run its commands in order");
  ca_device *device = NULL;
  CA_TRY(device_for(runtime, queue, id, &device));
  if (!device->queue) CA_TRY(ca_device_adopt(device, context, queue));
  runtime->current = device;
  return CA_OK;
}

void ca_runtime_trim(ca_runtime *runtime) {
  for (int d = 0; d < runtime->device_count; d++) ca_pool_trim(&runtime->devices[d].pool);
}

void ca_runtime_drop_caches(ca_runtime *runtime) {
  for (int d = 0; d < runtime->device_count; d++) ca_cache_free(&runtime->devices[d]);
}

void ca_runtime_set_quota(ca_runtime *runtime, int64_t bytes) {
  runtime->quota = bytes;
  for (int d = 0; d < runtime->device_count; d++) ca_device_apply_quota(&runtime->devices[d]);
  ca_runtime_drop_caches(runtime);
  ca_runtime_trim(runtime);
}

ca_status ca_runtime_sync(ca_runtime *runtime) {
  for (int d = 0; d < runtime->device_count; d++)
    if (runtime->devices[d].queue) CA_TRY(ca_device_sync(&runtime->devices[d]));
  return CA_OK;
}

void ca_runtime_close(ca_runtime *runtime) {
  for (int d = 0; d < runtime->device_count; d++) ca_device_close(&runtime->devices[d]);
  free(runtime->devices);
  *runtime = (ca_runtime){0};
}
