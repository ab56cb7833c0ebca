// The sort for CPUs. Each core sorts buckets that fit its cache: whole rows, or else the pieces
// that a long row is first split into.
#include "ops/sort/bucket.h"

enum {
  NETWORK_MOST = 1024, // items that a network sorts faster than a further deal
  BLOCK = 64,          // as in kernels/sort/vector_network.cl
  MOST_BIN_BITS = 11,
  BIN_SIZE_BITS = 4, // a few such bins fill a block
  STAGE_FULL = 512,
  RUN_BYTES = 24,
  LONGEST_LONE_ROW = 1 << 16,  // longer ones are worth sharing among cores
  LONGEST_WHOLE_ROW = 1 << 20, // longer ones outgrow the cache, and the tags of their keys
  LEAST_WORK = 1 << 13,        // items; fewer are sorted before another core wakes
  GROUPS_FOR_EACH_CORE = 4,
};

// A level of dealing stacks a run for each bin at most, and takes as many bits off the keys.
static int64_t most_runs(int64_t length) {
  return ca_min(length / 16 + 64, (64 / MOST_BIN_BITS + 1) << MOST_BIN_BITS) + 2;
}

ca_status ca_begin_workers(ca_kernel *kernel, const ca_sort_job *job, const char *template,
                           int64_t workers, ca_buffer **rooms) {
  int64_t bins_at = (int64_t)(STAGE_FULL + NETWORK_MOST + BLOCK) * ca_sort_item_size(job);
  int64_t stack_at = bins_at + (8 << MOST_BIN_BITS);
  int64_t room_bytes = ca_round_up(stack_at + most_runs(job->length) * RUN_BYTES, 256);
  CA_TRY(ca_buffer_new(ca_sort_device(job), workers * room_bytes, rooms));
  ca_sort_begin_kernel(kernel, job, template, 1);
  ca_kernel_fill_number(kernel, "network_most", NETWORK_MOST);
  ca_kernel_fill_number(kernel, "most_bin_bits", MOST_BIN_BITS);
  ca_kernel_fill_number(kernel, "bin_size_bits", BIN_SIZE_BITS);
  ca_kernel_fill_number(kernel, "stage_full", STAGE_FULL);
  ca_kernel_buffer(kernel, *rooms);
  ca_kernel_index(kernel, room_bytes);
  ca_kernel_index(kernel, bins_at);
  ca_kernel_index(kernel, stack_at);
  ca_sort_add_flip(kernel, job);
  return CA_OK;
}

bool ca_suits_whole_rows(const ca_sort_job *job) {
  bool enough_rows = job->rows >= ca_sort_device(job)->profile.compute_units * GROUPS_FOR_EACH_CORE;
  return job->length <= (enough_rows ? LONGEST_WHOLE_ROW : LONGEST_LONE_ROW);
}

ca_status ca_whole_row_sort(const ca_sort_job *job) {
  int64_t cores = ca_sort_device(job)->profile.compute_units;
  int64_t groups = job->length > LONGEST_LONE_ROW ? cores : cores * GROUPS_FOR_EACH_CORE;
  int64_t share = ca_max(ca_divide_up(job->rows, groups), LEAST_WORK / job->length);
  int64_t workers = ca_divide_up(job->rows, share);
  int64_t side = ca_round_up(job->length, CA_BUCKET_LANES) + CA_BUCKET_LANES;
  CA_SCOPED_BUFFER(sides);
  CA_SCOPED_BUFFER(rooms);
  CA_TRY(ca_buffer_new(ca_sort_device(job), workers * 2 * side * ca_sort_item_size(job), &sides));
  ca_kernel kernel;
  CA_TRY(ca_begin_workers(&kernel, job, "sort/bucket_rows.cl", workers, &rooms));
  ca_kernel_buffer(&kernel, sides);
  ca_kernel_index(&kernel, side);
  ca_kernel_index(&kernel, job->rows);
  ca_kernel_index(&kernel, job->length);
  ca_kernel_index(&kernel, share);
  return ca_sort_launch(&kernel, workers, job, CA_BUCKET_LANES, CA_SORT_LOADS | CA_SORT_STORES);
}
