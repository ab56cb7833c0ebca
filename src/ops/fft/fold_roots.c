#include "ops/fft/fold_roots.h"

static ca_root fold_root(const void *context, int64_t position) {
  enum { LANES = CA_FFT_LANES };
  const ca_fft_table *table = context;
  int64_t vector = position / LANES / 2, tile = vector / LANES;
  int64_t bin = ca_min(tile * LANES, table->length / LANES - LANES) + position % LANES;
  ca_root root = ca_fft_root(vector % LANES * bin, table->length);
  return (ca_root){position / LANES % 2 ? root.im : root.re, 0};
}

ca_status ca_fft_make_fold_roots(ca_device *device, const ca_fft_table *table, ca_array *result) {
  int64_t count = 2 * ca_round_up(table->length, (int64_t)CA_FFT_LANES * CA_FFT_LANES);
  return ca_fft_tabulate(device, table->dtype, count, fold_root, table, result);
}
