// Rows that fit in a GPU's local memory: one launch.
#include "ops/sort/job.h"

// Each work-item holds a row of local memory's banks.
enum { HELD_BYTES = 128, MOST_ITEM_BYTES = 16 };

static int held_items(const ca_sort_job *job) { return HELD_BYTES / ca_sort_item_size(job); }

static int group_size(const ca_profile *profile) {
  int64_t group = profile->group;
  while (group * (HELD_BYTES + MOST_ITEM_BYTES) > profile->local_bytes) group /= 2;
  return (int)group;
}

static int64_t capacity(const ca_sort_job *job) {
  return (int64_t)group_size(&ca_sort_device(job)->profile) * held_items(job);
}

bool ca_suits_bitonic(const ca_sort_job *job) { return job->length <= capacity(job); }

ca_status ca_bitonic_sort(const ca_sort_job *job) {
  const ca_profile *profile = &ca_sort_device(job)->profile;
  int64_t tile = capacity(job);
  int levels = ca_log2_up(job->length);
  // A few rows spread over the device rather than fill their tiles.
  int64_t rows_in_tile = ca_min(tile >> levels, ca_divide_up(job->rows, profile->compute_units));
  ca_kernel kernel;
  ca_sort_begin_kernel(&kernel, job, "sort/bitonic.cl", group_size(profile));
  ca_kernel_fill_number(&kernel, "held_bits", ca_log2_up(held_items(job)));
  ca_kernel_fill_number(&kernel, "tile_bits", ca_log2_up(tile));
  ca_kernel_index(&kernel, job->rows);
  ca_kernel_uint(&kernel, job->length);
  ca_kernel_uint(&kernel, levels);
  ca_kernel_uint(&kernel, rows_in_tile);
  ca_sort_add_flip(&kernel, job);
  return ca_sort_launch(&kernel, ca_divide_up(job->rows, rows_in_tile), job, 1,
                        CA_SORT_LOADS | CA_SORT_STORES);
}
