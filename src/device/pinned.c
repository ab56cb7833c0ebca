// One core copies far slower than the bus, so several workers share a transfer. Each has two slots
// of pinned memory, and copies one while the device moves the other.
#include "device/pinned.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

enum {
  INBOX_BYTES = 64 << 10,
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

static bool pin(ca_device *device, size_t size, ca_pinned *pinned) {
  if (pinned->bytes) return true;
  pinned->memory =
      clCreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size, NULL, NULL);
  if (!pinned->memory) return false;
  pinned->bytes = clEnqueueMapBuffer(device->queue, pinned->memory, CL_TRUE,
                                     CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, NULL);
  if (!pinned->bytes) clReleaseMemObject(pinned->memory);
  return pinned->bytes;
}

// A CPU that is tuned to act as a GPU takes these paths too, which lets them be tested anywhere.
static bool is_over_bus(const ca_device *device) {
  return device->class == CA_CPU ? !device->profile.cpu_shaped : device->class == CA_DISCRETE_GPU;
}

bool ca_pinned_serves(ca_device *device, int64_t size) {
  return is_over_bus(device) && size >= LEAST_TRANSFER &&
         pin(device, PINNED_BYTES, &device->staging.slots);
}

char *ca_pinned_inbox(ca_device *device, int64_t size) {
  ca_pinned *inbox = &device->staging.inbox;
  return is_over_bus(device) && size <= INBOX_BYTES && pin(device, INBOX_BYTES, inbox)
             ? inbox->bytes
             : NULL;
}

static void unpin(ca_device *device, ca_pinned *pinned) {
  if (!pinned->bytes) return;
  clEnqueueUnmapMemObject(device->queue, pinned->memory, pinned->bytes, 0, NULL, NULL);
  clFinish(device->queue);
  clReleaseMemObject(pinned->memory);
  pinned->bytes = NULL;
}

void ca_pinned_free(ca_device *device) {
  unpin(device, &device->staging.slots);
  unpin(device, &device->staging.inbox);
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
  char *bytes = transfer->buffer->device->staging.slots.bytes +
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
