#include "device/trace.h"

#include "device/runtime.h"
#include "template/embedded.h"

#include <stdlib.h>
#include <time.h>

// A new record has no name yet.
static ca_traced *record_of(ca_trace *trace, ca_hash key) {
  for (int k = 0; k < trace->count; k++)
    if (ca_hash_equal(trace->kernels[k].key, key)) return &trace->kernels[k];
  ca_traced *kernels = realloc(trace->kernels, (trace->count + 1) * sizeof *kernels);
  if (!kernels) return NULL;
  trace->kernels = kernels;
  kernels[trace->count] = (ca_traced){.key = key};
  return &kernels[trace->count++];
}

static void describe(const ca_trace *trace, const ca_kernel *kernel, ca_traced *record) {
  ca_text_add(&record->name, kernel->template);
  trace->describe(kernel, &record->work);
  ca_source source = {.find_include = ca_embedded_find};
  if (ca_kernel_render(kernel, &source, &record->source))
    ca_text_add(&record->source, ca_text_string(&source.text));
  ca_source_free(&source);
}

static cl_int open_queue(ca_trace *trace, ca_device *device) {
  if (trace->queue && trace->device == device) return CL_SUCCESS;
  if (trace->queue) clReleaseCommandQueue(trace->queue);
  cl_int code;
  trace->device = device;
  trace->queue =
      clCreateCommandQueue(device->context, device->id, CL_QUEUE_PROFILING_ENABLE, &code);
  return code;
}

static cl_int wait_and_time(cl_event event, int64_t *nanoseconds) {
  cl_ulong start = 0, end = 0;
  cl_int code = clWaitForEvents(1, &event);
  if (code == CL_SUCCESS)
    code = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
  if (code == CL_SUCCESS)
    code = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
  if (code == CL_SUCCESS) *nanoseconds += (int64_t)(end - start);
  clReleaseEvent(event);
  return code;
}

static ca_status run_timed(ca_device *device, ca_traced *record, cl_kernel compiled,
                           const ca_range *range) {
  ca_trace *trace = device->runtime->trace;
  CA_TRY(ca_device_sync(device));
  cl_event event = NULL;
  cl_int code = open_queue(trace, device);
  if (code == CL_SUCCESS)
    code = clEnqueueNDRangeKernel(trace->queue, compiled, range->axes, range->first, range->count,
                                  range->group, 0, NULL, &event);
  if (code == CL_SUCCESS) code = wait_and_time(event, &record->nanoseconds);
  device->runtime->stats.launches++;
  record->launches++;
  return ca_check_cl(device->runtime, code, "launch a kernel");
}

ca_status ca_trace_launch(const ca_kernel *kernel, ca_hash key, cl_kernel compiled,
                          int64_t groups) {
  ca_runtime *runtime = kernel->device->runtime;
  ca_traced *record = record_of(runtime->trace, key);
  if (!record) return CA_NO_HOST_MEMORY(runtime);
  if (!record->name.length) describe(runtime->trace, kernel, record);
  for (int a = 0; a < kernel->argument_count; a++) record->bytes += kernel->arguments[a].traffic;
  ca_range range = {1, .count = {groups * kernel->group}, .group = {kernel->group}};
  return run_timed(kernel->device, record, compiled, &range);
}

ca_status ca_trace_range(ca_device *device, const ca_source *source, ca_hash key,
                         cl_kernel compiled, const ca_range *range, int64_t bytes) {
  ca_traced *record = record_of(device->runtime->trace, key);
  if (!record) return CA_NO_HOST_MEMORY(device->runtime);
  if (!record->name.length) {
    ca_text_add(&record->name, source->entry);
    ca_text_add(&record->source, ca_text_string(&source->text));
  }
  record->bytes += bytes;
  return run_timed(device, record, compiled, range);
}

int64_t ca_nanoseconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

ca_status ca_trace_begin(ca_device *device) {
  ca_trace *trace = device->runtime->trace;
  if (!trace) return CA_OK;
  CA_TRY(ca_device_sync(device));
  trace->begun_at = ca_nanoseconds_now();
  return CA_OK;
}

ca_status ca_trace_end(ca_device *device, const char *name, int64_t bytes) {
  ca_trace *trace = device->runtime->trace;
  if (!trace) return CA_OK;
  CA_TRY(ca_device_sync(device));
  ca_traced *record = record_of(trace, ca_hash_add_string((ca_hash){0}, name));
  if (!record) return CA_NO_HOST_MEMORY(device->runtime);
  if (!record->name.length) ca_text_add(&record->name, name);
  record->nanoseconds += ca_nanoseconds_now() - trace->begun_at;
  record->launches++;
  record->bytes += bytes;
  return CA_OK;
}

void ca_trace_free(ca_trace *trace) {
  for (int k = 0; k < trace->count; k++) {
    ca_text_free(&trace->kernels[k].name);
    ca_text_free(&trace->kernels[k].work);
    ca_text_free(&trace->kernels[k].source);
  }
  free(trace->kernels);
  if (trace->queue) clReleaseCommandQueue(trace->queue);
  *trace = (ca_trace){0};
}
