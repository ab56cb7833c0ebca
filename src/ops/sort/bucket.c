// The sort for CPUs. Each core sorts buckets that fit its cache: whole rows, or else the pieces
// that a long row is first split into.
#include "ops/sort/job.h"

enum {
  LANES = 16,
  NETWORK_MOST = 1024, // items that a network sorts faster than a further deal
  MOST_BIN_BITS = 11,
  BIN_SIZE_BITS = 4, // a few such bins fill a network's block
  STAGE_FULL = 512,
  RUN_BYTES = 24,
  LONGEST_LONE_ROW = 1 << 16,  // longer ones are worth sharing among cores
  LONGEST_WHOLE_ROW = 1 << 20, // longer ones outgrow the cache, and the tags of their keys
  LEAST_WORK = 1 << 13,        // items; fewer are sorted before another core wakes
  GROUPS_FOR_EACH_CORE = 4,
  MOST_SPLIT_BINS = 1 << 16,
  WANTED_BUCKETS = 512,
  LEAST_BUCKET = 1 << 13,
  PLAN_HEADER_WORDS = 5, // as in kernels/sort/split_layout.cl
};

// What bucket_sort.cl works on. Whole rows have only `items`.
typedef struct buckets {
  const ca_buffer *items, *spare, *plan;
  int64_t workers;
  int64_t row, rows_for_each; // the row that was split; or if none, how whole rows are shared
} buckets;

// A level of dealing stacks a run for each bin at most, and takes as many bits off the keys.
static int64_t most_runs(int64_t length) {
  return ca_min(length / 16 + 64, (64 / MOST_BIN_BITS + 1) << MOST_BIN_BITS) + 2;
}

static ca_status sort_buckets(const ca_sort_job *job, const buckets *work) {
  int64_t bins_at = (int64_t)(STAGE_FULL + NETWORK_MOST + 64) * ca_sort_item_size(job);
  int64_t stack_at = bins_at + (8 << MOST_BIN_BITS);
  int64_t room_bytes = ca_round_up(stack_at + most_runs(job->length) * RUN_BYTES, 256);
  CA_SCOPED_BUFFER(rooms);
  CA_TRY(ca_buffer_new(ca_sort_device(job), work->workers * room_bytes, &rooms));
  ca_kernel kernel;
  ca_sort_begin_kernel(&kernel, job, "sort/bucket_sort.cl", 1);
  ca_kernel_fill_number(&kernel, "whole_rows", !work->plan);
  ca_kernel_fill_number(&kernel, "network_most", NETWORK_MOST);
  ca_kernel_fill_number(&kernel, "most_bin_bits", MOST_BIN_BITS);
  ca_kernel_fill_number(&kernel, "bin_size_bits", BIN_SIZE_BITS);
  ca_kernel_fill_number(&kernel, "stage_full", STAGE_FULL);
  ca_kernel_buffer(&kernel, rooms);
  ca_kernel_index(&kernel, room_bytes);
  ca_kernel_index(&kernel, bins_at);
  ca_kernel_index(&kernel, stack_at);
  ca_kernel_buffer(&kernel, work->items);
  ca_kernel_buffer(&kernel, work->spare);
  ca_kernel_buffer(&kernel, work->plan);
  ca_kernel_index(&kernel, work->rows_for_each);
  ca_kernel_index(&kernel, job->length);
  ca_kernel_index(&kernel, work->plan ? work->row : job->rows);
  ca_sort_add_flip(&kernel, job);
  return ca_sort_launch(&kernel, work->workers, job, LANES,
                        CA_SORT_STORES | (work->plan ? 0 : CA_SORT_LOADS));
}

static ca_status sort_whole_rows(const ca_sort_job *job) {
  int64_t cores = ca_sort_device(job)->profile.compute_units;
  int64_t groups = job->length > LONGEST_LONE_ROW ? cores : cores * GROUPS_FOR_EACH_CORE;
  int64_t rows = ca_max(ca_divide_up(job->rows, groups), LEAST_WORK / job->length);
  buckets work = {.workers = ca_divide_up(job->rows, rows), .rows_for_each = rows};
  int64_t side = (ca_round_up(job->length, LANES) + LANES) * ca_sort_item_size(job);
  CA_SCOPED_BUFFER(sides);
  CA_TRY(ca_buffer_new(ca_sort_device(job), work.workers * 2 * side, &sides));
  work.items = sides;
  return sort_buckets(job, &work);
}

typedef struct split {
  const ca_sort_job *job;
  int64_t span, spans, bin_count, bucket_size, most_buckets;
  ca_buffer *plan, *counts, *bucket_of, *cursors, *items, *spare;
} split;

static void release_split(split *split) {
  ca_buffer **buffers[] = {&split->plan,    &split->counts, &split->bucket_of,
                           &split->cursors, &split->items,  &split->spare};
  for (int b = 0; b < CA_COUNT(buffers); b++) ca_buffer_release(buffers[b]);
}

static split plan_split(const ca_sort_job *job) {
  int64_t groups = ca_sort_device(job)->profile.compute_units * 2;
  split split = {.job = job};
  split.bin_count = ca_min(ca_power_of_two_up(job->length / 256), MOST_SPLIT_BINS);
  int64_t span = ca_max(ca_divide_up(job->length, groups), 8 * split.bin_count);
  split.span = ca_round_up(ca_min(span, CA_SORT_MOST_SPAN), LANES);
  split.spans = ca_divide_up(job->length, split.span);
  split.bucket_size = ca_max(job->length / WANTED_BUCKETS, LEAST_BUCKET);
  // Two neighbours together exceed the size, unless a bin that stays alone parts them.
  split.most_buckets = ca_round_up(2 * job->length / split.bucket_size + 8, 16);
  return split;
}

static ca_status allocate_split(split *split, bool with_spare) {
  ca_device *device = ca_sort_device(split->job);
  int64_t item_bytes = split->job->length * ca_sort_item_size(split->job);
  CA_TRY(ca_buffer_new(device, 8 * (PLAN_HEADER_WORDS + split->most_buckets + 1), &split->plan));
  CA_TRY(ca_buffer_new(device, 4 * split->spans * split->bin_count, &split->counts));
  CA_TRY(ca_buffer_new(device, 2 * split->bin_count, &split->bucket_of));
  CA_TRY(ca_buffer_new(device, 8 * split->spans * split->most_buckets, &split->cursors));
  CA_TRY(ca_buffer_new(device, item_bytes, &split->items));
  return with_spare ? ca_buffer_new(device, item_bytes, &split->spare) : CA_OK;
}

static void begin_split(ca_kernel *kernel, const split *split, int64_t row, const char *template) {
  ca_sort_begin_kernel(kernel, split->job, template, 1);
  ca_kernel_buffer(kernel, split->plan);
  ca_kernel_index(kernel, row * split->job->length);
  ca_kernel_index(kernel, split->job->length);
  ca_kernel_index(kernel, split->span);
  ca_kernel_uint(kernel, split->bin_count);
  ca_sort_add_flip(kernel, split->job);
}

static void add_bucket_tables(ca_kernel *kernel, const split *split) {
  ca_kernel_buffer(kernel, split->bucket_of);
  ca_kernel_buffer(kernel, split->cursors);
  ca_kernel_uint(kernel, split->most_buckets);
}

static ca_status split_row(const split *split, int64_t row) {
  ca_kernel kernel;
  begin_split(&kernel, split, row, "sort/split_count.cl");
  ca_kernel_buffer(&kernel, split->counts);
  CA_TRY(ca_sort_launch(&kernel, split->spans, split->job, LANES, CA_SORT_LOADS));

  ca_kernel_begin(&kernel, ca_sort_device(split->job), "sort/split_plan.cl", 1);
  ca_kernel_buffer(&kernel, split->plan);
  ca_kernel_buffer(&kernel, split->counts);
  ca_kernel_uint(&kernel, split->spans);
  ca_kernel_uint(&kernel, split->bin_count);
  ca_kernel_index(&kernel, split->bucket_size);
  add_bucket_tables(&kernel, split);
  CA_TRY(ca_kernel_launch(&kernel, 1));

  begin_split(&kernel, split, row, "sort/split_scatter.cl");
  add_bucket_tables(&kernel, split);
  ca_kernel_buffer(&kernel, split->items);
  return ca_sort_launch(&kernel, split->spans, split->job, LANES, CA_SORT_LOADS);
}

// Rows go last first, so that the start of the result can be the spare side for all of them.
static ca_status sort_split_rows(const ca_sort_job *job) {
  __attribute__((cleanup(release_split))) split split = plan_split(job);
  const ca_buffer *spare = ca_sort_spare_buffer(job, ca_sort_item_size(job));
  CA_TRY(allocate_split(&split, !spare));
  buckets work = {.items = split.items,
                  .spare = spare ? spare : split.spare,
                  .plan = split.plan,
                  .workers = ca_sort_device(job)->profile.compute_units};
  for (work.row = job->rows - 1; work.row >= 0; work.row--) {
    CA_TRY(split_row(&split, work.row));
    CA_TRY(sort_buckets(job, &work));
  }
  return CA_OK;
}

ca_status ca_bucket_sort(const ca_sort_job *job) {
  bool enough_rows = job->rows >= ca_sort_device(job)->profile.compute_units * GROUPS_FOR_EACH_CORE;
  bool whole = job->length <= (enough_rows ? LONGEST_WHOLE_ROW : LONGEST_LONE_ROW);
  return whole ? sort_whole_rows(job) : sort_split_rows(job);
}
