#include "ops/sort/tally.h"

#include "ops/sort/bucket.h"

enum {
  LEAST_LENGTH = 1 << 19, // a shorter row would feel the wait to learn that its keys are many
  MOST_KEYS = 1024,
  SLOT_BITS = 13,                   // few keys share a slot, which costs a mispredicted branch
  TALLY_BYTES = 8 + 16 * MOST_KEYS, // these two as in kernels/sort/tally*.cl
  COUNTER_BYTES = 16,
  SPANS_FOR_EACH_CORE = 2,
};

static int64_t span_of(const ca_sort_job *job) {
  int64_t groups = ca_sort_device(job)->profile.compute_units * SPANS_FOR_EACH_CORE;
  int64_t span = ca_max(ca_divide_up(job->length, groups), LEAST_LENGTH / 2);
  return ca_round_up(ca_min(span, CA_SORT_MOST_SPAN), CA_BUCKET_LANES);
}

static void begin(ca_kernel *kernel, const ca_sort_job *job, const char *template,
                  const ca_buffer *tally) {
  ca_sort_begin_kernel(kernel, job, template, 1);
  ca_kernel_fill_number(kernel, "most_keys", MOST_KEYS);
  ca_kernel_buffer(kernel, tally);
}

static ca_status launch_on_spans(ca_kernel *kernel, const ca_sort_job *job, int64_t row, int uses) {
  ca_kernel_index(kernel, row * job->length);
  ca_kernel_index(kernel, job->length);
  ca_kernel_index(kernel, span_of(job));
  ca_sort_add_flip(kernel, job);
  return ca_sort_launch(kernel, ca_divide_up(job->length, span_of(job)), job, CA_BUCKET_LANES,
                        uses);
}

static ca_status count_keys(const ca_sort_job *job, int64_t row, const ca_buffer *whole) {
  ca_device *device = ca_sort_device(job);
  int64_t spans = ca_divide_up(job->length, span_of(job));
  CA_SCOPED_BUFFER(tallies);
  CA_SCOPED_BUFFER(tables);
  CA_TRY(ca_buffer_new(device, spans * TALLY_BYTES, &tallies));
  CA_TRY(ca_buffer_new(device, spans * (ca_sort_item_size(job) + COUNTER_BYTES) << SLOT_BITS,
                       &tables));
  ca_kernel kernel;
  begin(&kernel, job, "sort/tally_count.cl", tallies);
  ca_kernel_fill_number(&kernel, "slot_bits", SLOT_BITS);
  ca_kernel_buffer(&kernel, tables);
  CA_TRY(launch_on_spans(&kernel, job, row, CA_SORT_LOADS));

  begin(&kernel, job, "sort/tally_merge.cl", whole);
  ca_kernel_buffer(&kernel, tallies);
  ca_kernel_uint(&kernel, spans);
  return ca_sort_launch(&kernel, 1, job, CA_BUCKET_LANES, 0);
}

ca_status ca_try_tally_sort(const ca_sort_job *job, int64_t row, bool *sorted) {
  *sorted = false;
  if (job->length < LEAST_LENGTH || ca_sort_wants(job->places)) return CA_OK;
  CA_SCOPED_BUFFER(whole);
  int64_t distinct;
  CA_TRY(ca_buffer_new(ca_sort_device(job), TALLY_BYTES, &whole));
  CA_TRY(count_keys(job, row, whole));
  CA_TRY(ca_buffer_read(whole, 0, sizeof distinct, &distinct));
  *sorted = distinct > 0;
  if (!*sorted) return CA_OK;
  ca_kernel kernel;
  begin(&kernel, job, "sort/tally_fill.cl", whole);
  return launch_on_spans(&kernel, job, row, CA_SORT_STORES);
}
