// One launch, which does transforms that fit on chip. kernels/fft/pass.cl has the same terms.
#ifndef CA_OPS_FFT_PASS_H
#define CA_OPS_FFT_PASS_H

#include "device/kernel.h"
#include "fuse/node.h"
#include "ops/fft/schedule.h"

// An array as slabs of {length, inner}, of which only the first `limit` elements count.
typedef struct ca_fft_side {
  int64_t inner, slab, limit;
} ca_fft_side;

typedef struct ca_fft_pass {
  ca_status (*run)(const struct ca_fft_pass *pass); // ca_fft_run_pass, or ca_fft_run_tangle
  ca_fft_chip chip;
  int64_t length; // in complex points
  int64_t count;  // of transforms
  bool halved, inverse;
  bool rader;         // the transform has length + 1 points
  bool stores_strips; // for a next pass that has a ca_fft_strip_width
  double scale;
  ca_fft_side load, store;
  // For a long transform: the product of the earlier passes' lengths, and the array's inner size.
  int64_t done, inner;

  const ca_array *input;
  // With a filter, the spectra are scaled, go through it and are transformed the other way.
  const ca_sink *filter;
  double filter_scale;
  const ca_sink *sink;    // or:
  const ca_array *output; // with a buffer
} ca_fft_pass;

// Adds an argument that also undoes an inverse's conjugation, and the doubling that untangling
// leaves.
void ca_fft_add_gain(ca_kernel *kernel, const ca_fft_pass *pass, double scale, bool inverse);

// A GPU loads narrow columns far more slowly than it stores them. If a pass would load such, this
// is their width, and otherwise 0.
int ca_fft_strip_width(const ca_fft_pass *pass);

ca_status ca_fft_run_pass(const ca_fft_pass *pass);
// Takes rows through the sink, and adds them up in runs of `run`, as ca_algorithm's sum_pieces.
ca_status ca_fft_sum_pass(const ca_fft_pass *pass, int64_t run, ca_array *sums);

#endif
