#include "ops/sort/rank.h"

#include "ops/sort/job.h"

enum {
  DIGIT_BITS = 11,
  SEARCH_BYTES = 8 * (2 + (1 << DIGIT_BITS)), // as in kernels/sort/rank.cl
  EXTREMES_BYTES = 16,
  RESULTS = 3, // for each row: the element of the rank, the next, and the last
  LEAST_SPAN = 1 << 14,
};

typedef struct search {
  ca_sort_job job;
  int64_t rank, span, spans;
  const ca_buffer *searches, *extremes, *results;
} search;

static void begin_step(ca_kernel *kernel, const search *search, const char *template, int shift) {
  const ca_profile *profile = &ca_sort_device(&search->job)->profile;
  ca_sort_begin_kernel(kernel, &search->job, template, ca_profile_group(profile));
  ca_kernel_fill_number(kernel, "digit_bits", DIGIT_BITS);
  ca_kernel_buffer(kernel, search->searches);
  ca_kernel_buffer(kernel, search->extremes);
  ca_kernel_axis(kernel, search->spans, 0);
  ca_kernel_uint(kernel, shift);
  ca_sort_add_flip(kernel, &search->job);
}

// The digit is the bits from `shift` up; only the first may be narrow.
static ca_status find_digit(const search *search, int shift) {
  const ca_sort_job *job = &search->job;
  ca_kernel kernel;
  begin_step(&kernel, search, "sort/rank_count.cl", shift);
  ca_kernel_index(&kernel, job->length);
  ca_kernel_index(&kernel, search->span);
  CA_TRY(ca_sort_launch(&kernel, job->rows * search->spans, job,
                        ca_profile_lanes(&ca_sort_device(job)->profile),
                        CA_SORT_LOADS | CA_SORT_ALIGNED));
  begin_step(&kernel, search, "sort/rank_choose.cl", shift);
  ca_kernel_bytes(&kernel, &search->rank, sizeof search->rank);
  ca_kernel_buffer(&kernel, search->results);
  return ca_sort_launch(&kernel, job->rows, job, 1, 0);
}

static ca_status run_search(const ca_node *node, const ca_sink *sink) {
  ca_sort_job job = ca_sort_job_of(ca_node_input(node, 0), false);
  ca_device *device = ca_sort_device(&job);
  int64_t span = ca_sort_even_span(&job, LEAST_SPAN), spans = ca_divide_up(job.length, span);
  CA_SCOPED_BUFFER(searches);
  CA_SCOPED_BUFFER(extremes);
  CA_TRY(ca_buffer_new(device, job.rows * SEARCH_BYTES, &searches));
  CA_TRY(ca_buffer_new(device, job.rows * spans * EXTREMES_BYTES, &extremes));
  CA_TRY(ca_buffer_zero(searches, job.rows * SEARCH_BYTES));
  search search = {job,      *(const int64_t *)node->recipe, span, spans, searches,
                   extremes, sink->root->storage.buffer};
  int bits = 8 * ca_dtype_size(job.keys->dtype);
  for (int shift = (bits - 1) / DIGIT_BITS * DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS)
    CA_TRY(find_digit(&search, shift));
  return CA_OK;
}

ca_status ca_find_rank(const ca_array *rows, int64_t rank, ca_array *result) {
  static const ca_algorithm algorithm = {.run = run_search};
  ca_shape shape = {2, {rows->shape.dims[0], RESULTS}};
  ca_algorithm_call call = {.algorithm = &algorithm,
                            .dtype = rows->dtype,
                            .inputs = rows,
                            .input_count = 1,
                            .settings = &rank,
                            .settings_size = sizeof rank};
  return ca_node_algorithm(ca_array_device(rows), &call, &shape, result);
}
