#include "device/loan.h"

#include "device/fork.h"
#include "device/runtime.h"

#include <stdlib.h>

ca_status ca_loan_new(const ca_loan *offer, ca_buffer **buffer) {
  ca_runtime *runtime = offer->buffer.device->runtime;
  ca_loan *loan = malloc(sizeof *loan);
  if (!loan) return CA_NO_HOST_MEMORY(runtime);
  *loan = *offer;
  ca_status status = ca_loan_resume(loan);
  if (status != CA_OK) {
    free(loan);
    return status;
  }
  if (loan->host_buffer) clRetainMemObject(loan->host_buffer);
  loan->number = ++runtime->loans_made;
  loan->link = &runtime->loans;
  loan->next = runtime->loans;
  if (loan->next) loan->next->link = &loan->next;
  runtime->loans = loan->buffer.loan = loan;
  *buffer = &loan->buffer;
  return CA_OK;
}

ca_loan *ca_loan_find(const ca_runtime *runtime, uint64_t number) {
  ca_loan *loan = runtime->loans;
  while (loan && loan->number != number) loan = loan->next;
  return loan;
}

// A device may cache the host's memory, so each stretch of a loan wraps it afresh.
ca_status ca_loan_resume(ca_loan *loan) {
  ca_buffer *buffer = &loan->buffer;
  CA_TRY(ca_check_not_forked(buffer->device->runtime));
  if (!buffer->memory) buffer->memory = loan->host_buffer;
  if (buffer->memory) return CA_OK;
  cl_mem_flags flags = (loan->read_only ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE) |
                       (loan->host_bytes ? CL_MEM_USE_HOST_PTR : 0);
  cl_int code;
  buffer->memory = clCreateBuffer(buffer->device->context, flags, ca_max(buffer->capacity, 1),
                                  loan->host_bytes, &code);
  return ca_check_cl(buffer->device->runtime, code, "take the host's memory");
}

// Mapping is what brings a device's cached writes back to the host's memory.
static ca_status write_back(const ca_buffer *buffer) {
  ca_device *device = buffer->device;
  cl_int code;
  void *bytes = clEnqueueMapBuffer(device->queue, buffer->memory, CL_FALSE, CL_MAP_READ, 0,
                                   buffer->capacity, 0, NULL, NULL, &code);
  if (code == CL_SUCCESS)
    code = clEnqueueUnmapMemObject(device->queue, buffer->memory, bytes, 0, NULL, NULL);
  return ca_check_cl(device->runtime, code, "give the host's memory back");
}

ca_status ca_loan_pause(ca_loan *loan) {
  ca_buffer *buffer = &loan->buffer;
  ca_status written = CA_OK, waited = CA_OK;
  if (buffer->memory && !loan->host_buffer && !ca_has_forked()) {
    if (loan->host_bytes && !loan->read_only) written = write_back(buffer);
    waited = ca_device_sync(buffer->device);
    clReleaseMemObject(buffer->memory);
  }
  buffer->memory = NULL;
  return waited == CA_OK ? written : waited;
}

ca_status ca_loan_end(ca_loan *loan) {
  if (loan->ended) return CA_OK;
  ca_device *device = loan->buffer.device;
  ca_status status = ca_loan_pause(loan);
  if (loan->host_buffer && loan->release) status = ca_device_sync(device);
  if (loan->host_buffer && !ca_has_forked()) clReleaseMemObject(loan->host_buffer);
  loan->ended = true;
  *loan->link = loan->next;
  if (loan->next) loan->next->link = loan->link;
  device->runtime->releasing = true;
  if (loan->release) loan->release(loan->context);
  device->runtime->releasing = false;
  return status;
}

void ca_loan_free(ca_loan *loan) {
  (void)ca_loan_end(loan); // a failed device shows at its next use
  free(loan);
}

ca_status ca_check_available(const ca_buffer *buffer) {
  if (buffer->memory) return ca_check_not_forked(buffer->device->runtime);
  return CA_FAIL(buffer->device->runtime, CA_BAD_INPUT,
                 "the host lent this array and has %s: keep a :copy() to use its values later",
                 buffer->loan->ended ? "revoked the loan" : "paused the loan");
}
