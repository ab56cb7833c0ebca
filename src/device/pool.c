#include "device/pool.h"

#include "device/fork.h"
#include "device/loan.h"
#include "device/runtime.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, LARGE_BUFFER = 2 * HUGE_PAGE, MOST_PROBES = 16, IDLE_SHARE = 4 };

// Rounds by under 1%, so that results whose size varies a little can share buffers.
static int64_t capacity_for(int64_t size) {
  int64_t step = ca_max(CA_BUFFER_PADDING, ca_power_of_two_up(size) / 256);
  return ca_round_up(size, step) + CA_BUFFER_PADDING;
}

// Eight classes for each power of two.
static int size_class(int64_t capacity) {
  int top_bit = 63 - __builtin_clzll(capacity);
  return top_bit * 8 + (int)(capacity >> (top_bit - 3) & 7);
}

static ca_buffer *take_idle(ca_pool *pool, int64_t capacity) {
  for (int class = size_class(capacity); class <= size_class(capacity) + 1; class ++) {
    ca_buffer **link = &pool->idle[class];
    for (int probe = 0; *link && probe < MOST_PROBES; probe++, link = &(*link)->next_idle) {
      ca_buffer *buffer = *link;
      if (buffer->capacity < capacity) continue;
      *link = buffer->next_idle;
      pool->bytes_idle -= buffer->capacity;
      return buffer;
    }
  }
  return NULL;
}

static void destroy(ca_buffer *buffer) {
  if (!ca_has_forked()) clReleaseMemObject(buffer->memory);
  free(buffer);
}

void ca_pool_trim(ca_pool *pool) {
  for (int class = 0; class < CA_POOL_CLASSES; class ++)
    while (pool->idle[class]) {
      ca_buffer *buffer = pool->idle[class];
      pool->idle[class] = buffer->next_idle;
      destroy(buffer);
    }
  pool->bytes_idle = 0;
}

// A CPU's kernels fault far less and miss the TLB less on huge pages.
static cl_int ask_for_huge_pages(ca_device *device, cl_mem memory, int64_t capacity) {
  cl_int code;
  char *bytes = clEnqueueMapBuffer(device->queue, memory, CL_TRUE, CL_MAP_READ, 0, capacity, 0,
                                   NULL, NULL, &code);
  if (code != CL_SUCCESS) return code;
#ifdef MADV_HUGEPAGE
  int64_t skipped = (int64_t)(-(uintptr_t)bytes % HUGE_PAGE);
  madvise(bytes + skipped, (capacity - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
  return clEnqueueUnmapMemObject(device->queue, memory, bytes, 0, NULL, NULL);
}

// Drivers report a full device at a buffer's first use, so large ones are used at once.
static cl_int make_resident(ca_device *device, cl_mem memory, int64_t capacity) {
  if (capacity < LARGE_BUFFER) return CL_SUCCESS;
  if (device->class == CA_CPU) return ask_for_huge_pages(device, memory, capacity);
  cl_uint zero = 0;
  return clEnqueueFillBuffer(device->queue, memory, &zero, sizeof zero, 0, sizeof zero, 0, NULL,
                             NULL);
}

// Every operation writes all of its result. Should one fail to, a script that is not trusted must
// still not see what another state or process left in the driver's memory.
static cl_int wipe(ca_device *device, cl_mem memory, int64_t capacity) {
  if (!device->runtime->restricted) return CL_SUCCESS;
  cl_uint zero = 0;
  return clEnqueueFillBuffer(device->queue, memory, &zero, sizeof zero, 0, capacity / 4 * 4, 0,
                             NULL, NULL);
}

static cl_mem create_memory(ca_device *device, int64_t capacity) {
  cl_int code;
  cl_mem memory = clCreateBuffer(device->context, CL_MEM_READ_WRITE, capacity, NULL, &code);
  if (code != CL_SUCCESS) return NULL;
  if (make_resident(device, memory, capacity) == CL_SUCCESS &&
      wipe(device, memory, capacity) == CL_SUCCESS)
    return memory;
  clReleaseMemObject(memory);
  return NULL;
}

typedef struct holdings {
  int64_t in_use, idle;
} holdings;

static holdings all_pools(const ca_runtime *runtime) {
  holdings total = {0};
  for (int d = 0; d < runtime->device_count; d++) {
    total.in_use += runtime->devices[d].pool.bytes_in_use;
    total.idle += runtime->devices[d].pool.bytes_idle;
  }
  return total;
}

static ca_status check_quota(ca_runtime *runtime, int64_t capacity) {
  int64_t in_use = runtime->quota ? all_pools(runtime).in_use : 0;
  if (!runtime->quota || in_use + capacity <= runtime->quota) return CA_OK;
  return CA_FAIL(runtime, CA_NO_MEMORY,
                 "the host's quota has no room for %s more: arrays hold %s of its %s",
                 ca_bytes_label((double)capacity).text, ca_bytes_label((double)in_use).text,
                 ca_bytes_label((double)runtime->quota).text);
}

// Idle buffers count too, and the driver frees none that queued commands use.
static ca_status make_room_in_quota(ca_runtime *runtime, int64_t capacity) {
  holdings held = all_pools(runtime);
  if (!runtime->quota || held.in_use + held.idle + capacity <= runtime->quota) return CA_OK;
  ca_runtime_trim(runtime);
  return ca_runtime_sync(runtime);
}

// In bytes of a GPU's large buffer. Any buffer has a fixed cost, and a CPU faults each page in.
static int64_t creation_cost(const ca_device *device, int64_t capacity) {
  enum { LEAST_COST = 128 << 10, CPU_FACTOR = 4 };
  return ca_max(capacity * (device->class == CA_CPU ? CPU_FACTOR : 1), LEAST_COST);
}

static ca_status create_buffer(ca_device *device, int64_t capacity, ca_buffer **buffer) {
  CA_TRY(make_room_in_quota(device->runtime, capacity));
  ca_pool *pool = &device->pool;
  int64_t room = device->profile.memory - pool->bytes_in_use - capacity;
  if (pool->bytes_idle > ca_min(room, device->profile.memory / IDLE_SHARE)) ca_pool_trim(pool);
  cl_mem memory = room >= 0 ? create_memory(device, capacity) : NULL;
  if (!memory && room >= 0) {
    ca_pool_trim(pool);
    CA_TRY(ca_device_sync(device)); // the driver frees nothing that queued commands use
    memory = create_memory(device, capacity);
  }
  if (!memory)
    return CA_FAIL(device->runtime, CA_NO_MEMORY,
                   "%s has no room for %s more: arrays hold %s of its %s", device->name,
                   ca_bytes_label((double)capacity).text,
                   ca_bytes_label((double)pool->bytes_in_use).text,
                   ca_bytes_label((double)device->profile.memory).text);
  *buffer = malloc(sizeof **buffer);
  if (!*buffer) {
    clReleaseMemObject(memory);
    return CA_NO_HOST_MEMORY(device->runtime);
  }
  **buffer = (ca_buffer){.memory = memory, .device = device, .capacity = capacity};
  device->runtime->stats.bytes_created += creation_cost(device, capacity);
  return CA_OK;
}

static int64_t largest_size(const ca_device *device) {
  return ca_min(device->largest_buffer, device->profile.memory) - CA_BUFFER_PADDING;
}

ca_status ca_buffer_check_size(ca_device *device, double size) {
  if (size <= (double)largest_size(device)) return CA_OK;
  if (device->runtime->quota && size + CA_BUFFER_PADDING > (double)device->runtime->quota)
    return CA_FAIL(device->runtime, CA_NO_MEMORY,
                   "an array of %s is too large for the host's quota of %s",
                   ca_bytes_label(size).text, ca_bytes_label((double)device->runtime->quota).text);
  return CA_FAIL(device->runtime, CA_BAD_INPUT,
                 "an array of %s is too large: one array on %s must be under %s",
                 ca_bytes_label(size).text, device->name,
                 ca_bytes_label((double)largest_size(device)).text);
}

static void account(const ca_buffer *buffer, int sign) {
  ca_stats *stats = &buffer->device->runtime->stats;
  buffer->device->pool.bytes_in_use += sign * buffer->capacity;
  if (buffer->cached) return;
  stats->buffers_in_use += sign;
  stats->bytes_in_use += sign * buffer->capacity;
  stats->bytes_peak = ca_max(stats->bytes_peak, stats->bytes_in_use);
}

ca_status ca_buffer_new(ca_device *device, int64_t size, ca_buffer **buffer) {
  CA_TRY(ca_check_not_forked(device->runtime));
  CA_TRY(ca_buffer_check_size(device, (double)size));
  int64_t capacity = ca_min(capacity_for(size), largest_size(device) + CA_BUFFER_PADDING);
  CA_TRY(check_quota(device->runtime, capacity));
  bool allowed = device->pool.bytes_in_use + capacity <= device->profile.memory;
  *buffer = allowed ? take_idle(&device->pool, capacity) : NULL;
  if (!*buffer) CA_TRY(create_buffer(device, capacity, buffer));
  account(*buffer, 1);
  return CA_OK;
}

void ca_buffer_mark_cached(ca_buffer *buffer) {
  account(buffer, -1);
  buffer->cached = true;
  account(buffer, 1);
}

static void put_idle(ca_buffer *buffer) {
  ca_pool *pool = &buffer->device->pool;
  ca_buffer **list = &pool->idle[size_class(buffer->capacity)];
  buffer->cached = false;
  buffer->next_idle = *list;
  *list = buffer;
  pool->bytes_idle += buffer->capacity;
}

void ca_buffer_release(ca_buffer **buffer) {
  ca_buffer *released = *buffer;
  if (!released) return;
  *buffer = NULL;
  if (released->loan) {
    ca_loan_free(released->loan);
    return;
  }
  account(released, -1);
  (released->exported ? destroy : put_idle)(released);
}
