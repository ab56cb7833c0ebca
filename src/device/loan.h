// A buffer that belongs to the host. It has no padding, and never enters the pool or the quota.
#ifndef CA_DEVICE_LOAN_H
#define CA_DEVICE_LOAN_H

#include "device/device.h"

typedef struct ca_loan {
  ca_buffer buffer; // has no `memory` unless the script may use it
  uint64_t number;
  cl_mem host_buffer; // or:
  void *host_bytes;
  bool read_only, aligned, ended;
  void (*release)(void *context);
  void *context;
  struct ca_storage *storage;
  struct ca_loan *next, **link; // the runtime's list of those that have not ended
} ca_loan;

// `offer` has the device, the capacity, the host's buffer or bytes, `read_only` and `aligned`.
// The loan is freed through ca_buffer_release.
ca_status ca_loan_new(const ca_loan *offer, ca_buffer **buffer);
void ca_loan_free(ca_loan *loan);
// NULL once it has ended.
ca_loan *ca_loan_find(const ca_runtime *runtime, uint64_t number);

// Hands the contents to the host, and takes them again.
ca_status ca_loan_pause(ca_loan *loan);
ca_status ca_loan_resume(ca_loan *loan);
// Ends the loan even if the device fails.
ca_status ca_loan_end(ca_loan *loan);

// Refuses the buffer of a loan that is paused or revoked.
ca_status ca_check_available(const ca_buffer *buffer);

#endif
