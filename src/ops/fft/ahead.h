// Tells a CPU's pass where its rows lie in memory, which its holes hide, so that it can prefetch
// them.
#ifndef CA_OPS_FFT_AHEAD_H
#define CA_OPS_FFT_AHEAD_H

#include "ops/fft/pass.h"

// Adds the arguments of kernels/fft/ahead.cl, for a kernel that does `abreast` transforms at once.
// `held` keeps the source until the launch.
void ca_fft_add_rows_ahead(ca_kernel *kernel, const ca_fft_pass *pass, int64_t abreast,
                           ca_array *held);

#endif
