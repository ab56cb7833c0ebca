// Transforms by the clFFT library, as a second engine.
#ifndef CA_OPS_FFT_CLFFT_H
#define CA_OPS_FFT_CLFFT_H

#include "ops/fft/fft.h"

// Lazy, along the last axis. Refuses what clFFT cannot do, and names the limit.
ca_status ca_clfft_rows(const ca_fft *fft, const ca_array *array, ca_array *result);

#endif
