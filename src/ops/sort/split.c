// Long rows on a CPU: all cores split a row into buckets of about one size, and then sort those.
#include "ops/sort/bucket.h"
#include "ops/sort/tally.h"

enum {
  MOST_SPLIT_BINS = 1 << 16,
  WANTED_BUCKETS = 512,
  LEAST_BUCKET = 1 << 13,
  SPARE_SHARE = 8, // of a row, at most, for the workers' own spare sides
  LARGEST_AT = 5,  // both as in kernels/sort/split_layout.cl
  STARTS_AT = 6,
};

typedef struct split {
  const ca_sort_job *job;
  int64_t span, spans, bin_count, bucket_size, most_buckets;
  ca_buffer *plan, *counts, *bucket_of, *cursors, *items;
} split;

static void release_split(split *split) {
  ca_buffer **buffers[] = {&split->plan, &split->counts, &split->bucket_of, &split->cursors,
                           &split->items};
  for (int b = 0; b < CA_COUNT(buffers); b++) ca_buffer_release(buffers[b]);
}

static split plan_split(const ca_sort_job *job) {
  int64_t groups = ca_sort_device(job)->profile.compute_units * 2;
  split split = {.job = job};
  split.bin_count = ca_min(ca_power_of_two_up(job->length / 256), MOST_SPLIT_BINS);
  int64_t span = ca_max(ca_divide_up(job->length, groups), 8 * split.bin_count);
  split.span = ca_round_up(ca_min(span, CA_SORT_MOST_SPAN), CA_BUCKET_LANES);
  split.spans = ca_divide_up(job->length, split.span);
  split.bucket_size = ca_max(job->length / WANTED_BUCKETS, LEAST_BUCKET);
  // Two neighbours together exceed the size, unless a bin that stays alone parts them.
  split.most_buckets = ca_round_up(2 * job->length / split.bucket_size + 8, 16);
  return split;
}

static ca_status allocate_split(split *split) {
  ca_device *device = ca_sort_device(split->job);
  CA_TRY(ca_buffer_new(device, 8 * (STARTS_AT + split->most_buckets + 1), &split->plan));
  CA_TRY(ca_buffer_new(device, 4 * split->spans * split->bin_count, &split->counts));
  CA_TRY(ca_buffer_new(device, 2 * split->bin_count, &split->bucket_of));
  CA_TRY(ca_buffer_new(device, 8 * split->spans * split->most_buckets, &split->cursors));
  return ca_buffer_new(device, split->job->length * ca_sort_item_size(split->job), &split->items);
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
  CA_TRY(ca_sort_launch(&kernel, split->spans, split->job, CA_BUCKET_LANES, CA_SORT_LOADS));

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
  return ca_sort_launch(&kernel, split->spans, split->job, CA_BUCKET_LANES, CA_SORT_LOADS);
}

// Items that hold any bucket, for each worker; or 0 if together they would take too much.
static ca_status size_own_spare(const split *split, int64_t workers, int64_t *own_spare) {
  int64_t largest;
  CA_TRY(ca_buffer_read(split->plan, LARGEST_AT * sizeof largest, sizeof largest, &largest));
  *own_spare = ca_round_up(largest, CA_BUCKET_LANES) + CA_BUCKET_LANES;
  if (workers * *own_spare > split->job->length / SPARE_SHARE) *own_spare = 0;
  return CA_OK;
}

// A spare side that stays in the core's cache is faster than a piece of one as long as the row.
static ca_status finish_row(const split *split, int64_t row) {
  const ca_sort_job *job = split->job;
  int64_t workers = ca_sort_device(job)->profile.compute_units, own_spare;
  CA_TRY(size_own_spare(split, workers, &own_spare));
  int item_size = ca_sort_item_size(job);
  const ca_buffer *borrowed = own_spare ? NULL : ca_sort_spare_buffer(job, item_size);
  CA_SCOPED_BUFFER(spare);
  CA_SCOPED_BUFFER(rooms);
  int64_t spare_items = own_spare ? workers * own_spare : job->length;
  if (!borrowed) CA_TRY(ca_buffer_new(ca_sort_device(job), spare_items * item_size, &spare));
  ca_kernel kernel;
  CA_TRY(ca_begin_workers(&kernel, job, "sort/split_finish.cl", workers, &rooms));
  ca_kernel_buffer(&kernel, split->plan);
  ca_kernel_buffer(&kernel, split->items);
  ca_kernel_buffer(&kernel, borrowed ? borrowed : spare);
  ca_kernel_index(&kernel, own_spare);
  ca_kernel_index(&kernel, row * job->length);
  return ca_sort_launch(&kernel, workers, job, CA_BUCKET_LANES, CA_SORT_STORES);
}

// Rows go last first, so that the start of the result can be the spare side for all of them.
ca_status ca_split_sort(const ca_sort_job *job) {
  __attribute__((cleanup(release_split))) split split = plan_split(job);
  for (int64_t row = job->rows - 1; row >= 0; row--) {
    bool sorted;
    CA_TRY(ca_try_tally_sort(job, row, &sorted));
    if (sorted) continue;
    if (!split.items) CA_TRY(allocate_split(&split));
    CA_TRY(split_row(&split, row));
    CA_TRY(finish_row(&split, row));
  }
  return CA_OK;
}
