// Discrete Fourier transforms along one axis.
#ifndef CA_OPS_FFT_FFT_H
#define CA_OPS_FFT_FFT_H

#include "fuse/node.h"

typedef struct ca_fft {
  int axis;
  int64_t length; // from 1; the input is cut or padded with zeros to fit
  bool inverse;
  bool real; // the signal is real, and its spectrum has length / 2 + 1 bins
  double scale;
  int64_t kept; // how many of the results to give, or 0 for all
  bool by_clfft;
} ca_fft;

static inline int64_t ca_fft_input_length(const ca_fft *fft) {
  return fft->real && fft->inverse ? fft->length / 2 + 1 : fft->length;
}

static inline int64_t ca_fft_result_length(const ca_fft *fft) {
  return fft->kept ? fft->kept : fft->real && !fft->inverse ? fft->length / 2 + 1 : fft->length;
}

// The complex dtype in which an array is transformed.
ca_dtype ca_fft_dtype(const ca_array *array);
// Of the input as it is transformed, and of the result.
ca_dtype ca_fft_input_dtype(const ca_fft *fft, const ca_array *array);
ca_dtype ca_fft_result_dtype(const ca_fft *fft, const ca_array *array);
ca_shape ca_fft_result_shape(const ca_fft *fft, const ca_array *array);

// Lazy. A real forward transform takes no complex array.
ca_status ca_fft_array(const ca_fft *fft, const ca_array *array, ca_array *result);

#endif
