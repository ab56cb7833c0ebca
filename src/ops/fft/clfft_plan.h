// The only calls into clFFT, whose state is the whole process's.
#ifndef CA_OPS_FFT_CLFFT_PLAN_H
#define CA_OPS_FFT_CLFFT_PLAN_H

#include "ops/fft/fft.h"

typedef struct ca_clfft_plan ca_clfft_plan;

// For unscaled transforms from the contiguous rows of one buffer to those of another.
ca_status ca_clfft_plan_new(ca_device *device, const ca_fft *fft, bool doubles, int64_t rows,
                            ca_clfft_plan **plan);
// May overwrite `from`.
ca_status ca_clfft_plan_run(const ca_clfft_plan *plan, ca_buffer *from, ca_buffer *to);
void ca_clfft_plan_free(void *plan);

#endif
