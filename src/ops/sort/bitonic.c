// Rows that fit in a GPU's local memory: one launch.
#include "ops/sort/job.h"

enum {
  HELD_BYTES = 128, // each work-item holds a row of local memory's banks
  SPARE_BYTES = 56, // for each work-item: a gap in the tile, and the sample sort's bins
};

static int held_items(const ca_sort_job *job) { return HELD_BYTES / ca_sort_item_size(job); }

int ca_network_group(const ca_sort_job *job) {
  const ca_profile *profile = &ca_sort_device(job)->profile;
  int64_t group = profile->group;
  while (group * (HELD_BYTES + SPARE_BYTES) > profile->local_bytes) group /= 2;
  return (int)group;
}

int64_t ca_network_capacity(const ca_sort_job *job) {
  return (int64_t)ca_network_group(job) * held_items(job);
}

void ca_begin_network(ca_kernel *kernel, const ca_sort_job *job, const char *template) {
  ca_sort_begin_kernel(kernel, job, template, ca_network_group(job));
  ca_kernel_fill_number(kernel, "held_bits", ca_log2_up(held_items(job)));
  ca_kernel_fill_number(kernel, "tile_bits", ca_log2_up(ca_network_capacity(job)));
}

bool ca_suits_bitonic(const ca_sort_job *job) { return job->length <= ca_network_capacity(job); }

ca_status ca_bitonic_sort(const ca_sort_job *job) {
  const ca_profile *profile = &ca_sort_device(job)->profile;
  int64_t tile = ca_network_capacity(job);
  int levels = ca_log2_up(job->length);
  // A few rows spread over the device rather than fill their tiles.
  int64_t rows_in_tile = ca_min(tile >> levels, ca_divide_up(job->rows, profile->compute_units));
  ca_kernel kernel;
  ca_begin_network(&kernel, job, "sort/bitonic.cl");
  ca_kernel_index(&kernel, job->rows);
  ca_kernel_uint(&kernel, job->length);
  ca_kernel_uint(&kernel, levels);
  ca_kernel_uint(&kernel, rows_in_tile);
  ca_sort_add_flip(&kernel, job);
  return ca_sort_launch(&kernel, ca_divide_up(job->rows, rows_in_tile), job, 1,
                        CA_SORT_LOADS | CA_SORT_STORES);
}
