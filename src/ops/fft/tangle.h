// The step between a long halved transform and the spectrum of the real one.
#ifndef CA_OPS_FFT_TANGLE_H
#define CA_OPS_FFT_TANGLE_H

#include "ops/fft/pass.h"

enum { CA_FFT_LEAST_TANGLED = 256 }; // points

// Takes the pass's `count` rows of `length` points. An inverse goes from the spectrum.
ca_status ca_fft_run_tangle(const ca_fft_pass *pass);

#endif
