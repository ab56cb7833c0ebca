// The tables of roots that transforms read. They are computed in double precision, and cached.
#ifndef CA_OPS_FFT_TABLES_H
#define CA_OPS_FFT_TABLES_H

#include "array/array.h"
#include "ops/fft/schedule.h"

typedef struct ca_root {
  double re, im;
} ca_root;

// exp(-2 pi i power / order), with every symmetry of the circle exact.
ca_root ca_fft_root(int64_t power, int64_t order);

typedef ca_root ca_fft_entry(const void *context, int64_t position);

// A real dtype takes the entries' real parts.
ca_status ca_fft_tabulate(ca_device *device, ca_dtype dtype, int64_t count, ca_fft_entry *entry,
                          const void *context, ca_array *result);

typedef struct ca_fft_table ca_fft_table;

// Makes an evaluated vector.
typedef ca_status ca_fft_table_maker(ca_device *device, const ca_fft_table *table,
                                     ca_array *result);

struct ca_fft_table {
  ca_fft_table_maker *make;
  ca_dtype dtype;
  int64_t length;          // of the transform
  ca_fft_stages stages[2]; // for twiddles: the second list's follow the first's
  int64_t given, kept;     // for a chirp's spectrum: the inputs and results that it must serve
};

ca_status ca_fft_get_table(ca_device *device, const ca_fft_table *table, ca_array *result);

ca_fft_table_maker ca_fft_make_twiddles;
// -i exp(-2 pi i k / length) up to half the length, to untangle a halved transform.
ca_fft_table_maker ca_fft_make_half_roots;
// The first 2^ca_fft_fine_bits roots, and then every one that many apart.
ca_fft_table_maker ca_fft_make_long_roots;
// exp(-pi i k^2 / length).
ca_fft_table_maker ca_fft_make_chirp;
// How often each bin of a half spectrum occurs in the whole one. The dtype is real.
ca_fft_table_maker ca_fft_make_bin_counts;

static inline int ca_fft_fine_bits(int64_t length) { return (ca_log2_up(length) + 1) / 2; }

#endif
