// The node of a transform whose length has butterflies: its passes, and what fuses with it.
#ifndef CA_OPS_FFT_TRANSFORM_H
#define CA_OPS_FFT_TRANSFORM_H

#include "ops/fft/fft.h"

// Whether a transform of this array along fft->axis is one launch. A real one must have an even
// length, and is done as a complex one of half that.
bool ca_fft_fits_on_chip(const ca_fft *fft, const ca_array *array);

// Lazy. The array has ca_fft_input_dtype and is not empty. A real transform must fit on chip.
ca_status ca_fft_node(const ca_fft *fft, const ca_array *array, ca_array *result);

#endif
