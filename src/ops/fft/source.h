// The generated parts of a pass: which butterflies it defines, and the order of its stages.
#ifndef CA_OPS_FFT_SOURCE_H
#define CA_OPS_FFT_SOURCE_H

#include "device/kernel.h"
#include "ops/fft/schedule.h"

// The recipe of all three writers.
typedef struct ca_fft_source {
  ca_fft_stages stages;
  uint8_t banks;
  bool doubles;
  bool memory_used; // before the first stage, so that a barrier must come first
} ca_fft_source;

ca_text_writer ca_fft_write_butterflies, ca_fft_write_stages, ca_fft_write_stages_back;

#endif
