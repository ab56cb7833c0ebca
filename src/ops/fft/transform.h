// The node of a transform that the kernels can do directly: its passes, and what fuses with it.
#ifndef CA_OPS_FFT_TRANSFORM_H
#define CA_OPS_FFT_TRANSFORM_H

#include "ops/fft/fft.h"

// A complex length needs butterflies, or must suit Rader's algorithm. A real one must be even, and
// half of it must have butterflies and fit on chip.
bool ca_fft_has_node(const ca_fft *fft, const ca_array *array);

// Lazy. The array has ca_fft_input_dtype and is not empty.
ca_status ca_fft_node(const ca_fft *fft, const ca_array *array, ca_array *result);

#endif
