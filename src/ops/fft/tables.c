#include "ops/fft/tables.h"

#include "device/cache.h"

#include <math.h>
#include <stdlib.h>

ca_root ca_fft_root(int64_t power, int64_t order) {
  // The angle, in eighths of 1 / order of a turn, is folded into the first octant.
  int64_t angle = power % order * 8;
  bool below = angle > 4 * order;
  if (below) angle = 8 * order - angle;
  bool left = angle > 2 * order;
  if (left) angle = 4 * order - angle;
  bool steep = angle > order;
  if (steep) angle = 2 * order - angle;
  double radians = (double)(M_PIl / 4 * angle / order);
  double along = cos(radians), across = angle == order ? along : sin(radians);
  double cosine = steep ? across : along, sine = steep ? along : across;
  return (ca_root){left ? -cosine : cosine, below ? sine : -sine};
}

ca_status ca_fft_tabulate(ca_device *device, ca_dtype dtype, int64_t count, ca_fft_entry *entry,
                          const void *context, ca_array *result) {
  int size = ca_dtype_size(dtype), parts = ca_dtype_kind(dtype) == CA_COMPLEX ? 2 : 1;
  CA_TRY(ca_buffer_check_size(device, (double)count * size));
  void *numbers = malloc(count * size);
  if (!numbers) return CA_NO_HOST_MEMORY(device->runtime);
  for (int64_t position = 0; position < count; position++) {
    ca_root root = entry(context, position);
    for (int part = 0; part < parts; part++)
      if (size == parts * (int)sizeof(float))
        ((float *)numbers)[position * parts + part] = (float)(part ? root.im : root.re);
      else
        ((double *)numbers)[position * parts + part] = part ? root.im : root.re;
  }
  ca_shape shape = ca_vector_shape(count);
  ca_status status = ca_array_upload(device, dtype, &shape, numbers, result);
  free(numbers);
  return status;
}

// Walks the stages up to the one that holds `*position`, and leaves what remains of that.
static bool find_twiddle(const ca_fft_table *table, int64_t *position, ca_root *root) {
  for (const ca_fft_stages *stages = table->stages; stages < table->stages + 2; stages++)
    for (int s = 0, span = 1; s < ca_fft_stage_count(stages); span *= stages->radices[s++]) {
      int64_t radix = stages->radices[s], at = *position, twiddles = (radix - 1) * span;
      *position -= ca_fft_stage_entries((int)radix, span);
      if (*position >= 0) continue;
      *root = at < twiddles ? ca_fft_root((at / span + 1) * (at % span), radix * span)
                            : ca_fft_root(at - twiddles, radix);
      return true;
    }
  return false;
}

static ca_root twiddle(const void *context, int64_t position) {
  const ca_fft_table *table = context;
  ca_root root = {0};
  find_twiddle(table, &position, &root);
  return root;
}

ca_status ca_fft_make_twiddles(ca_device *device, const ca_fft_table *table, ca_array *result) {
  int64_t beyond = INT32_MAX;
  find_twiddle(table, &beyond, &(ca_root){0});
  return ca_fft_tabulate(device, table->dtype, INT32_MAX - beyond, twiddle, table, result);
}

static ca_root half_root(const void *context, int64_t k) {
  const ca_fft_table *table = context;
  return ca_fft_root(4 * k + table->length, 4 * table->length);
}

ca_status ca_fft_make_half_roots(ca_device *device, const ca_fft_table *table, ca_array *result) {
  return ca_fft_tabulate(device, table->dtype, table->length / 2 + 1, half_root, table, result);
}

static ca_root long_root(const void *context, int64_t position) {
  const ca_fft_table *table = context;
  int64_t fine = (int64_t)1 << ca_fft_fine_bits(table->length);
  return ca_fft_root(position < fine ? position : (position - fine) * fine, table->length);
}

ca_status ca_fft_make_long_roots(ca_device *device, const ca_fft_table *table, ca_array *result) {
  int64_t fine = (int64_t)1 << ca_fft_fine_bits(table->length);
  return ca_fft_tabulate(device, table->dtype, fine + table->length / fine + 1, long_root, table,
                         result);
}

static ca_root chirp(const void *context, int64_t k) {
  const ca_fft_table *table = context;
  int64_t order = 2 * table->length;
  return ca_fft_root((int64_t)((unsigned __int128)k * k % order), order);
}

ca_status ca_fft_make_chirp(ca_device *device, const ca_fft_table *table, ca_array *result) {
  return ca_fft_tabulate(device, table->dtype, table->length, chirp, table, result);
}

static ca_root bin_count(const void *context, int64_t k) {
  const ca_fft_table *table = context;
  return (ca_root){k == 0 || 2 * k == table->length ? 1 : 2, 0};
}

ca_status ca_fft_make_bin_counts(ca_device *device, const ca_fft_table *table, ca_array *result) {
  return ca_fft_tabulate(device, table->dtype, table->length / 2 + 1, bin_count, table, result);
}

static void forget(void *array) {
  ca_array_release(array);
  free(array);
}

static void remember(ca_hash key, const ca_array *array) {
  ca_array *kept = calloc(1, sizeof *kept);
  if (!kept) return;
  ca_array_share(array, kept);
  ca_buffer_mark_cached(ca_array_buffer(array));
  ca_cache_add(ca_array_device(array),
               (ca_cached){key, kept, forget, ca_array_buffer(array)->capacity});
}

ca_status ca_fft_get_table(ca_device *device, const ca_fft_table *table, ca_array *result) {
  int64_t facts[] = {(intptr_t)table->make, table->dtype, table->length, table->given, table->kept};
  ca_hash key = ca_hash_add((ca_hash){0}, facts, sizeof facts);
  key = ca_hash_add(key, table->stages, sizeof table->stages);
  const ca_array *known = ca_cache_find(device, key);
  if (known) {
    ca_array_share(known, result);
    return CA_OK;
  }
  CA_TRY(table->make(device, table, result));
  remember(key, result);
  return CA_OK;
}
