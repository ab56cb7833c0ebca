// A row's best k lie in the k chunks with the best leaders. So one reading of the row leaves two
// far smaller problems of the same kind: among the leaders, and within the chunks that they choose.
#include "ops/sort/top.h"

#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/reshape.h"
#include "ops/sort/job.h"
#include "ops/sort/sort.h"

#include <inttypes.h>

enum {
  LONGEST_SORTED = 4096, // sorting these takes one launch
  LEAST_CHUNK = 16,
  LEAST_SHRINKAGE = 4,
  LOADS_FOR_EACH_ITEM = 8, // of a GPU's work-item
  LEAST_CPU_WORK = 1 << 15,
};

typedef struct leading {
  int64_t chunk_bits, descending;
} leading;

static ca_status run_leaders(const ca_node *node, const ca_sink *sink) {
  const leading *wanted = node->recipe;
  ca_sort_job job = ca_sort_job_of(ca_node_input(node, 0), wanted->descending);
  const ca_profile *profile = &ca_sort_device(&job)->profile;
  int64_t chunk = (int64_t)1 << wanted->chunk_bits, chunks = node->storage.size;
  int lanes = ca_profile_lanes(profile), group = ca_profile_group(profile);
  int64_t team = ca_min(group, ca_max(2, chunk / lanes / LOADS_FOR_EACH_ITEM));
  int64_t rounds = profile->cpu_shaped ? ca_divide_up(LEAST_CPU_WORK, chunk) : 1;
  ca_kernel kernel;
  ca_sort_begin_kernel(&kernel, &job, "sort/leaders.cl", group);
  ca_kernel_buffer(&kernel, sink->root->storage.buffer);
  ca_kernel_index(&kernel, chunks);
  ca_kernel_axis(&kernel, job.length / chunk, job.length);
  ca_kernel_index(&kernel, chunk);
  ca_kernel_uint(&kernel, ca_log2_up(team));
  ca_kernel_uint(&kernel, rounds);
  ca_sort_add_flip(&kernel, &job);
  return ca_sort_launch(&kernel, ca_divide_up(chunks, group / team * rounds), &job, lanes,
                        CA_SORT_LOADS | CA_SORT_ALIGNED);
}

// The element that sorts first in each whole chunk of each row.
static ca_status find_leaders(const ca_array *rows, leading wanted, ca_array *result) {
  static const ca_algorithm algorithm = {.run = run_leaders};
  ca_shape shape = {2, {rows->shape.dims[0], rows->shape.dims[1] >> wanted.chunk_bits}};
  ca_algorithm_call call = {.algorithm = &algorithm,
                            .dtype = rows->dtype,
                            .inputs = rows,
                            .input_count = 1,
                            .settings = &wanted,
                            .settings_size = sizeof wanted};
  return ca_node_algorithm(ca_array_device(rows), &call, &shape, result);
}

// first, first + 1... as a vector.
static ca_status count_from(ca_device *device, int64_t first, int64_t count, ca_array *result) {
  ca_shape shape = ca_vector_shape(count);
  CA_TRY(ca_positions(device, CA_INT64, &shape, result));
  return ca_apply_scalar(CA_ADD, result, ca_integer_scalar(first), result);
}

// Replaces the numbers of chunks by the places in them, in order.
static ca_status expand_chunks(ca_array *chosen, int64_t chunk) {
  ca_shape shape = {2, {chosen->shape.dims[0], chosen->shape.dims[1] * chunk}};
  CA_SCOPED_ARRAY(within);
  CA_TRY(count_from(ca_array_device(chosen), 1 - chunk, chunk, &within));
  CA_TRY(ca_sort(chosen, 1, false, chosen));
  CA_TRY(ca_apply_scalar(CA_MULTIPLY, chosen, ca_integer_scalar(chunk), chosen));
  ca_array ends = ca_view_insert_axis(chosen, 2, 1, 1);
  CA_TRY(ca_apply_binary(CA_ADD, &ends, &within, chosen));
  return ca_reshape(chosen, &shape, chosen);
}

// Adds the places after the last whole chunk.
static ca_status add_tail(ca_array *places, int64_t length, int64_t tail) {
  if (tail == 0) return CA_OK;
  CA_SCOPED_ARRAY(rest);
  CA_TRY(count_from(ca_array_device(places), length - tail + 1, tail, &rest));
  ca_array parts[] = {*places, ca_view_insert_axis(&rest, 0, places->shape.dims[0], 0)};
  return ca_concatenate(parts, 2, 1, places);
}

static ca_status best_places(const ca_array *rows, int64_t count, bool descending,
                             ca_array *result) {
  int64_t length = rows->shape.dims[1];
  CA_SCOPED_ARRAY(places);
  CA_SCOPED_ARRAY(best);
  if (length <= LONGEST_SORTED || length / count < (int64_t)LEAST_CHUNK * LEAST_SHRINKAGE ||
      ca_dtype_kind(rows->dtype) == CA_COMPLEX) {
    CA_TRY(ca_argsort(rows, 1, descending, &places));
    ca_array first = ca_view_slice(&places, 1, 0, count, 1);
    ca_array_share(&first, result);
    return CA_OK;
  }
  // The two problems are least when they are of one size.
  int64_t chunk_bits = ca_max(ca_log2_up(length / count) / 2, ca_log2_up(LEAST_CHUNK));
  int64_t chunk = (int64_t)1 << chunk_bits;
  CA_TRY(find_leaders(rows, (leading){chunk_bits, descending}, &best));
  CA_TRY(best_places(&best, count, descending, &places));
  CA_TRY(expand_chunks(&places, chunk));
  CA_TRY(add_tail(&places, length, length % chunk));
  CA_TRY(ca_take_along_axis(rows, &places, 1, &best));
  CA_TRY(best_places(&best, count, descending, &best));
  return ca_take_along_axis(&places, &best, 1, result);
}

// Gives {rows, count} the axes of `moved`, with the last one back at `axis`.
static ca_status restore_axes(ca_array *rows, ca_shape moved, int axis) {
  moved.dims[moved.ndim - 1] = rows->shape.dims[1];
  CA_TRY(ca_reshape(rows, &moved, rows));
  ca_array restored = ca_view_move_axis(rows, moved.ndim - 1, axis);
  return ca_whole(&restored, rows);
}

ca_status ca_top(const ca_array *array, int axis, int64_t count, bool descending, ca_array *values,
                 ca_array *places) {
  ca_split split = ca_shape_split(&array->shape, axis, axis);
  if (count < 0 || count > split.length)
    return CA_FAIL(ca_array_runtime(array), CA_BAD_INPUT,
                   "k must be from 0 to the axis's length, %" PRId64 ", not %" PRId64, split.length,
                   count);
  ca_array moved = ca_view_move_axis(array, axis, array->shape.ndim - 1);
  ca_shape shape = {2, {split.outer * split.inner, split.length}}, none = {2, {shape.dims[0], 0}};
  CA_SCOPED_ARRAY(rows);
  CA_SCOPED_ARRAY(best);
  CA_TRY(ca_reshape(&moved, &shape, &rows));
  CA_TRY(count ? best_places(&rows, count, descending, &best)
               : ca_array_new(ca_array_device(array), CA_INT64, &none, &best));
  CA_TRY(ca_take_along_axis(&rows, &best, 1, &rows));
  CA_TRY(restore_axes(&rows, moved.shape, axis));
  CA_TRY(restore_axes(&best, moved.shape, axis));
  ca_array_share(&rows, values);
  ca_array_share(&best, places);
  return CA_OK;
}
