// The tables of Rader's algorithm, whose `length` is the prime.
#ifndef CA_OPS_FFT_RADER_H
#define CA_OPS_FFT_RADER_H

#include "ops/fft/tables.h"

// The logarithms of 1, 2, 3... to the base of the least primitive root, as uint16.
ca_fft_table_maker ca_fft_make_logarithms;
// The spectrum that the permuted points are multiplied by, divided by its length.
ca_fft_table_maker ca_fft_make_rader_spectrum;

#endif
