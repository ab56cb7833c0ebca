// The roots between the two steps of kernels/fft/folded.cl, in the order of their use.
#ifndef CA_OPS_FFT_FOLD_ROOTS_H
#define CA_OPS_FFT_FOLD_ROOTS_H

#include "ops/fft/tables.h"

// The dtype is real: 16 real parts alternate with 16 imaginary ones.
ca_fft_table_maker ca_fft_make_fold_roots;

#endif
