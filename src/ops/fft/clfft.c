#include "ops/fft/clfft.h"

#include "device/cache.h"
#include "fuse/evaluate.h"
#include "fuse/write.h"
#include "ops/elementwise.h"
#include "ops/fft/clfft_plan.h"
#include "ops/fft/tables.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_PRIME = 13, IMPULSES = 3, CHECKED_RESULTS = 48 };

typedef struct job {
  const ca_fft *fft;
  int64_t rows;
  ca_array from; // a copy, since clFFT takes no offset and may overwrite its input
  const ca_storage *to;
} job;

static bool in_doubles(const job *job) { return ca_dtype_part(job->from.dtype) == CA_FLOAT64; }

static int64_t impulse_position(const job *job, int impulse) {
  int64_t length = ca_fft_input_length(job->fft);
  return (int64_t[IMPULSES]){1 % length, length / 3, length - 1}[impulse];
}

static ca_status write_impulses(const job *job) {
  ca_buffer *buffer = ca_array_buffer(&job->from);
  int64_t size = ca_dtype_size(job->from.dtype);
  CA_TRY(ca_buffer_zero(buffer, ca_storage_bytes(job->from.storage)));
  for (int impulse = 0; impulse < IMPULSES; impulse++) {
    // In a short row they may coincide, and then they add up.
    ca_scalar height = ca_real_scalar(0);
    for (int other = 0; other < IMPULSES; other++)
      height.re += impulse_position(job, other) == impulse_position(job, impulse);
    ca_element element;
    CA_TRY(ca_scalar_store(ca_array_runtime(&job->from), &height, job->from.dtype, &element));
    int64_t at = (job->rows - 1) * ca_fft_input_length(job->fft) + impulse_position(job, impulse);
    CA_TRY(ca_buffer_write(buffer, at * size, size, &element));
  }
  return CA_OK;
}

static ca_root known_answer(const job *job, int64_t k) {
  const ca_fft *fft = job->fft;
  ca_root sum = {0};
  for (int impulse = 0; impulse < IMPULSES; impulse++) {
    int64_t j = impulse_position(job, impulse);
    ca_root root = ca_fft_root(j * k, fft->length);
    bool real = fft->real && fft->inverse;
    sum.re += real && 2 * j % fft->length != 0 ? 2 * root.re : root.re;
    sum.im += real ? 0 : fft->inverse ? -root.im : root.im;
  }
  return sum;
}

// clFFT can build a wrong kernel and report success, so a new plan first transforms a few impulses.
static ca_status check_plan(const job *job, const ca_clfft_plan *plan) {
  CA_TRY(write_impulses(job));
  CA_TRY(ca_clfft_plan_run(plan, ca_array_buffer(&job->from), job->to->buffer));
  int64_t length = ca_fft_result_length(job->fft), size = ca_dtype_size(job->to->dtype);
  for (int64_t k = length - 1; k >= 0; k -= length / CHECKED_RESULTS | 1) {
    ca_element element;
    CA_TRY(ca_buffer_read(job->to->buffer, (job->to->size - length + k) * size, size, &element));
    ca_scalar found = ca_scalar_load(job->to->dtype, &element);
    ca_root wanted = known_answer(job, k);
    if (hypot(found.re - wanted.re, found.im - wanted.im) < (in_doubles(job) ? 1e-11 : 1e-4))
      continue;
    return CA_FAIL(ca_array_runtime(&job->from), CA_DEVICE_FAILED,
                   "clFFT gives wrong values for length %" PRId64
                   " on %s: check the C++ locale and "
                   "CLFFT_CACHE_PATH, or leave the option 'engine' out",
                   job->fft->length, job->to->device->name);
  }
  return CA_OK;
}

static ca_status find_plan(const job *job, ca_cached *entry, bool *is_new) {
  ca_device *device = job->to->device;
  int64_t facts[] = {(intptr_t)ca_clfft_plan_free,
                     job->fft->length,
                     job->fft->real,
                     job->fft->inverse,
                     job->rows,
                     job->from.dtype};
  *entry =
      (ca_cached){ca_hash_add((ca_hash){0}, facts, sizeof facts), .destroy = ca_clfft_plan_free};
  entry->object = ca_cache_find(device, entry->key);
  *is_new = !entry->object;
  if (!*is_new) return CA_OK;
  ca_clfft_plan *plan = NULL;
  CA_TRY(ca_clfft_plan_new(device, job->fft, in_doubles(job), job->rows, &plan));
  entry->object = plan;
  ca_status status = check_plan(job, plan);
  if (status != CA_OK) ca_clfft_plan_free(plan);
  return status;
}

static ca_status fill_input(const job *job, const ca_array *input) {
  int axis = job->fft->axis;
  int64_t length = job->from.shape.dims[axis], given = ca_min(input->shape.dims[axis], length);
  ca_array to = ca_view_slice(&job->from, axis, 0, given, 1),
           from = ca_view_slice(input, axis, 0, given, 1);
  if (given < length) CA_TRY(ca_buffer_zero(ca_array_buffer(&to), ca_storage_bytes(to.storage)));
  CA_TRY(ca_assign(&to, &from));
  // The first and last bins of a real signal have no imaginary part, but clFFT would use one.
  if (!job->fft->real || !job->fft->inverse) return CA_OK;
  to = ca_view_slice(&job->from, axis, 0, job->fft->length % 2 ? 1 : 2, length - 1);
  CA_SCOPED_ARRAY(real_parts);
  CA_TRY(ca_apply_unary(CA_REAL_PART, &to, &real_parts));
  return ca_assign(&to, &real_parts);
}

static ca_status run(const ca_node *node, const ca_sink *sink) {
  const ca_fft *fft = node->recipe;
  const ca_array *input = ca_node_input(node, 0);
  ca_shape shape = input->shape;
  shape.dims[fft->axis] = ca_fft_input_length(fft);
  // Evaluating the input may run other transforms, which must not come between a plan and its use.
  CA_TRY(ca_evaluate(input));
  CA_SCOPED_ARRAY(from);
  CA_TRY(ca_array_new(ca_array_device(input), ca_fft_input_dtype(fft, input), &shape, &from));
  job job = {fft, node->storage.size / ca_fft_result_length(fft), from, &sink->root->storage};
  ca_cached plan;
  bool is_new;
  CA_TRY(find_plan(&job, &plan, &is_new));
  ca_status status = fill_input(&job, input);
  if (status == CA_OK)
    status = ca_clfft_plan_run(plan.object, ca_array_buffer(&from), job.to->buffer);
  if (is_new) ca_cache_add(job.to->device, plan);
  return status;
}

static ca_status check_limits(const ca_fft *fft, const ca_array *array) {
  ca_runtime *runtime = ca_array_runtime(array);
  int64_t rest = fft->length, rows = ca_array_size(array) / array->shape.dims[fft->axis];
  for (int factor = 2; factor <= MOST_PRIME; factor++)
    while (rest % factor == 0) rest /= factor;
  if (rest > 1)
    return CA_FAIL(runtime, CA_BAD_INPUT,
                   "clFFT takes no length with a prime factor above %d, such as %" PRId64,
                   MOST_PRIME, fft->length);
  int most_bits = ca_fft_dtype(array) == CA_COMPLEX128 ? 22 : 24;
  if (fft->real && fft->length > 1 << most_bits)
    return CA_FAIL(
        runtime, CA_BAD_INPUT,
        "clFFT takes real transforms of up to 2^%d points in this precision, not %" PRId64,
        most_bits, fft->length);
  if (rows > INT32_MAX / fft->length)
    return CA_FAIL(runtime, CA_BAD_INPUT, "clFFT takes fewer than 2^31 elements at a time");
  return CA_OK;
}

ca_status ca_clfft_rows(const ca_fft *fft, const ca_array *array, ca_array *result) {
  static const ca_algorithm algorithm = {.run = run};
  CA_TRY(check_limits(fft, array));
  ca_fft whole = *fft;
  whole.kept = 0;
  ca_shape shape = ca_fft_result_shape(&whole, array);
  ca_algorithm_call call = {&algorithm,  ca_fft_result_dtype(fft, array), array, 1, &whole,
                            sizeof whole};
  CA_TRY(ca_node_algorithm(ca_array_device(array), &call, &shape, result));
  *result = ca_view_slice(result, fft->axis, 0, ca_fft_result_length(fft), 1);
  // clFFT's own scale is a float, which would spoil doubles.
  if (fft->scale == 1) return CA_OK;
  return ca_apply_scalar(CA_MULTIPLY, result, ca_real_scalar(fft->scale), result);
}
