#include "ops/sort/job.h"

enum { SPANS_FOR_EACH_UNIT = 4 }; // so few that all run at once

static int word_size(const ca_sort_job *job) { return ca_dtype_size(job->keys->dtype) > 4 ? 8 : 4; }

ca_sort_job ca_sort_job_of(const ca_array *keys, bool descending) {
  int64_t length = keys->shape.dims[keys->shape.ndim - 1];
  return (ca_sort_job){.keys = keys,
                       .rows = length ? ca_array_size(keys) / length : 0,
                       .length = length,
                       .descending = descending};
}

int ca_sort_item_size(const ca_sort_job *job) {
  if (!ca_sort_wants(job->places)) return word_size(job);
  return job->length > UINT32_MAX ? 16 : 2 * word_size(job);
}

int64_t ca_sort_even_span(const ca_sort_job *job, int64_t step) {
  int64_t groups = ca_sort_device(job)->profile.compute_units * SPANS_FOR_EACH_UNIT;
  int64_t span = ca_divide_up(job->length, ca_divide_up(groups, job->rows));
  return ca_round_up(ca_min(span, CA_SORT_MOST_SPAN), step);
}

void ca_sort_begin_kernel(ca_kernel *kernel, const ca_sort_job *job, const char *template,
                          int group) {
  ca_kernel_begin(kernel, ca_sort_device(job), template, group);
  ca_kernel_fill_text(kernel, "element", ca_dtypes[job->keys->dtype].element);
  ca_kernel_fill_number(kernel, "key_bits", (int64_t)8 * ca_dtype_size(job->keys->dtype));
  ca_kernel_fill_number(kernel, "item_bytes", ca_sort_item_size(job));
  ca_kernel_fill_number(kernel, "with_values", ca_sort_wants(job->values));
  ca_kernel_fill_number(kernel, "with_places", ca_sort_wants(job->places));
  ca_kernel_reach(kernel, job->rows * job->length);
}

void ca_sort_add_flip(ca_kernel *kernel, const ca_sort_job *job) {
  ca_dtype dtype = job->keys->dtype;
  uint64_t sign = (uint64_t)1 << (8 * ca_dtype_size(dtype) - 1), flip;
  if (ca_dtype_kind(dtype) == CA_REAL)
    flip = job->descending ? sign : 0;
  else
    flip = (ca_dtypes[dtype].is_signed ? sign : 0) ^ (job->descending ? UINT64_MAX : 0);
  if (word_size(job) == 8)
    ca_kernel_bytes(kernel, &flip, sizeof flip);
  else
    ca_kernel_uint(kernel, (uint32_t)flip);
}

static ca_fused_hole output_hole(const char *name, ca_sort_output output, int lanes) {
  return output.sink ? ca_store_hole(name, output.sink, lanes, 0)
                     : ca_write_hole(name, output.array, lanes, 0);
}

ca_status ca_sort_launch(ca_kernel *kernel, int64_t groups, const ca_sort_job *job, int lanes,
                         int uses) {
  bool aligned = uses & CA_SORT_ALIGNED && (job->rows == 1 || job->length % lanes == 0);
  ca_fused_hole holes[4] = {
      uses & CA_SORT_LOADS
          ? ca_load_hole("load", job->keys, lanes, CA_AGAIN | (aligned ? CA_ALIGNED : 0))
          : ca_type_hole("load", job->keys->dtype, lanes)};
  int count = 1;
  if (lanes == 16)
    holes[count++] = ca_type_hole("vector", ca_sort_item_size(job) > 4 ? CA_UINT64 : CA_UINT32, 16);
  if (uses & CA_SORT_STORES && ca_sort_wants(job->values))
    holes[count++] = output_hole("store_value", job->values, lanes);
  if (uses & CA_SORT_STORES && ca_sort_wants(job->places))
    holes[count++] = output_hole("store_place", job->places, lanes);
  return ca_launch_fused(kernel, groups, holes, count);
}

ca_buffer *ca_sort_spare_buffer(const ca_sort_job *job, int size) {
  ca_sort_output output = ca_sort_wants(job->places) ? job->places : job->values;
  const ca_storage *storage = output.sink ? &output.sink->root->storage : output.array->storage;
  return ca_dtype_size(storage->dtype) == size ? storage->buffer : NULL;
}

ca_status ca_sort_new_sides(const ca_sort_job *job, int passes, int item_size,
                            ca_sort_sides *sides) {
  int64_t size = job->rows * job->length * item_size;
  sides->spare = ca_sort_spare_buffer(job, item_size);
  if (passes > 0) CA_TRY(ca_buffer_new(ca_sort_device(job), size, &sides->own));
  if (passes > 1 && !sides->spare) CA_TRY(ca_buffer_new(ca_sort_device(job), size, &sides->second));
  return CA_OK;
}

void ca_sort_release_sides(ca_sort_sides *sides) {
  ca_buffer_release(&sides->own);
  ca_buffer_release(&sides->second);
}
