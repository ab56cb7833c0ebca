#include "ops/fft/rader.h"

#include "fuse/evaluate.h"
#include "ops/fft/fft.h"

static bool generates_all(int64_t base, int64_t prime) {
  int64_t order = 1;
  for (int64_t power = base; power != 1; power = power * base % prime) order++;
  return order == prime - 1;
}

static int64_t primitive_root(int64_t prime) {
  int64_t base = 2;
  while (!generates_all(base, prime)) base++;
  return base;
}

ca_status ca_fft_make_logarithms(ca_device *device, const ca_fft_table *table, ca_array *result) {
  uint16_t logarithms[CA_FFT_MOST_TEAM_POINTS];
  int64_t prime = table->length, base = primitive_root(prime);
  for (int64_t exponent = 0, power = 1; exponent < prime - 1; power = power * base % prime)
    logarithms[power - 1] = (uint16_t)exponent++;
  ca_shape shape = ca_vector_shape(prime - 1);
  return ca_array_upload(device, CA_UINT16, &shape, logarithms, result);
}

typedef struct powers {
  int64_t prime;
  uint16_t of_root[CA_FFT_MOST_TEAM_POINTS];
} powers;

static ca_root permuted_root(const void *context, int64_t position) {
  const powers *powers = context;
  int64_t order = powers->prime - 1;
  return ca_fft_root(powers->of_root[(order - position) % order], powers->prime);
}

ca_status ca_fft_make_rader_spectrum(ca_device *device, const ca_fft_table *table,
                                     ca_array *result) {
  powers powers = {table->length, {1}};
  int64_t order = table->length - 1, base = primitive_root(table->length);
  for (int64_t exponent = 1; exponent < order; exponent++)
    powers.of_root[exponent] = (uint16_t)(powers.of_root[exponent - 1] * base % powers.prime);
  CA_SCOPED_ARRAY(roots);
  CA_TRY(ca_fft_tabulate(device, table->dtype, order, permuted_root, &powers, &roots));
  CA_TRY(ca_fft_array(&(ca_fft){.length = order, .scale = 1 / (double)order}, &roots, &roots));
  return ca_evaluate_whole(&roots, result);
}
