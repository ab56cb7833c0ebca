// One core copies far slower than the bus, so several workers share a transfer. Each has two slots
// of pinned memory, and copies one while the device moves the other.
#include "device/pinned.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

enum {
  SLOT_BYTES = 2 << 20,
  MOST_WORKERS = 8,
  WORKER_BYTES = 2 * SLOT_BYTES,
  PINNED_BYTES = MOST_WORKERS * WORKER_BYTES,
  LEAST_TRANSFER = 2 * WORKER_BYTES,
};

typedef struct transfer {
  const ca_buffer *buffer;
  int64_t offset, size;
  const char *source; // one of these two is the host's memory
  char *target;
  atomic_llong claimed; // bytes
  atomic_int workers, failure;
} transfer;

typedef struct slot {
  char *bytes;
  int64_t at, size;
  cl_event moving;
} slot;

static bool pin(ca_device *device) {
  cl_mem memory = clCreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                 PINNED_BYTES, NULL, NULL);
  if (!memory) return false;
  device->staging.pinned_bytes =
      clEnqueueMapBuffer(device->queue, memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                         PINNED_BYTES, 0, NULL, NULL, NULL);
  if (device->staging.pinned_bytes)
    device->staging.pinned = memory;
  else
    clReleaseMemObject(memory);
  return device->staging.pinned;
}

bool ca_pinned_serves(ca_device *device, int64_t size) {
  // A CPU that is tuned to act as a GPU takes this path too, which lets it be tested anywhere.
  bool over_bus =
      device->class == CA_CPU ? !device->profile.cpu_shaped : device->class == CA_DISCRETE_GPU;
  return over_bus && size >= LEAST_TRANSFER && (device->staging.pinned || pin(device));
}

void ca_pinned_free(ca_device *device) {
  ca_staging *staging = &device->staging;
  if (!staging->pinned) return;
  clEnqueueUnmapMemObject(device->queue, staging->pinned, staging->pinned_bytes, 0, NULL, NULL);
  clFinish(device->queue);
  clReleaseMemObject(staging->pinned);
  staging->pinned = NULL;
}

static void note(transfer *transfer, cl_int code) {
  if (code != CL_SUCCESS) transfer->failure = code;
}

// Starts the next piece, if one is left.
static bool start(transfer *transfer, slot *slot) {
  slot->at = atomic_fetch_add(&transfer->claimed, SLOT_BYTES);
  slot->size = ca_min(SLOT_BYTES, transfer->size - slot->at);
  if (slot->size <= 0 || transfer->failure) return false;
  cl_command_queue queue = transfer->buffer->device->queue;
  cl_mem memory = transfer->buffer->memory;
  size_t offset = transfer->offset + slot->at;
  if (transfer->source) {
    memcpy(slot->bytes, transfer->source + slot->at, slot->size);
    note(transfer, clEnqueueWriteBuffer(queue, memory, CL_FALSE, offset, slot->size, slot->bytes, 0,
                                        NULL, &slot->moving));
  } else {
    note(transfer, clEnqueueReadBuffer(queue, memory, CL_FALSE, offset, slot->size, slot->bytes, 0,
                                       NULL, &slot->moving));
  }
  note(transfer, clFlush(queue));
  return true;
}

static void finish(transfer *transfer, slot *slot) {
  if (!slot->moving) return;
  note(transfer, clWaitForEvents(1, &slot->moving));
  clReleaseEvent(slot->moving);
  slot->moving = NULL;
  if (transfer->target && !transfer->failure)
    memcpy(transfer->target + slot->at, slot->bytes, slot->size);
}

static void *work(void *argument) {
  transfer *transfer = argument;
  char *bytes = transfer->buffer->device->staging.pinned_bytes +
                (size_t)atomic_fetch_add(&transfer->workers, 1) * WORKER_BYTES;
  slot slots[2] = {{.bytes = bytes}, {.bytes = bytes + SLOT_BYTES}};
  int turn = 0;
  for (; start(transfer, &slots[turn]); turn = !turn) finish(transfer, &slots[!turn]);
  finish(transfer, &slots[!turn]);
  return NULL;
}

static int usable_cores(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : MOST_WORKERS;
}

// The calling thread works too, so the transfer completes even if no other can be started.
static cl_int run(transfer *transfer) {
  int64_t wanted = ca_min(ca_min(MOST_WORKERS, usable_cores()), transfer->size / WORKER_BYTES);
  pthread_t helpers[MOST_WORKERS];
  int started = 0;
  sigset_t all, hosts; // the host's signals are not for these threads
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &hosts);
  while (started + 1 < wanted && pthread_create(&helpers[started], NULL, work, transfer) == 0)
    started++;
  pthread_sigmask(SIG_SETMASK, &hosts, NULL);
  work(transfer);
  while (started > 0) pthread_join(helpers[--started], NULL);
  return transfer->failure;
}

cl_int ca_pinned_read(const ca_buffer *buffer, int64_t offset, int64_t size, void *bytes) {
  return run(&(transfer){.buffer = buffer, .offset = offset, .size = size, .target = bytes});
}

cl_int ca_pinned_write(const ca_buffer *buffer, int64_t offset, int64_t size, const void *bytes) {
  return run(&(transfer){.buffer = buffer, .offset = offset, .size = size, .source = bytes});
}
