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
  LONGEST_SORTED = 4096,     // sorting these takes one launch
  MOST_SORTED_CPU = 1 << 16, // in all rows; fewer cost less to sort than further launches do
  MOST_SORTED_GPU = 1 << 21,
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

// The candidates of each row: its chosen chunks in order, and then what follows its last chunk.
typedef struct candidates {
  const ca_array *chosen; // {rows, count} numbers of chunks, from 1
  int64_t chunk_bits, length;
} candidates;

static int64_t count_in_chunks(const candidates *list) {
  return list->chosen->shape.dims[1] << list->chunk_bits;
}

static int64_t count_in_tail(const candidates *list) {
  return list->length % ((int64_t)1 << list->chunk_bits);
}

static ca_status with_integer(ca_function function, const ca_array *a, int64_t b,
                              ca_array *result) {
  return ca_apply_scalar(function, a, ca_integer_scalar(b), result);
}

// Where in its row each candidate lies. `numbers` count from 0. It all fuses into one reader.
static ca_status locate(const candidates *list, const ca_array *numbers, ca_array *places) {
  CA_SCOPED_ARRAY(chunk);
  CA_SCOPED_ARRAY(place);
  CA_TRY(with_integer(CA_SHIFT_RIGHT, numbers, list->chunk_bits, &chunk));
  CA_TRY(with_integer(CA_ADD, &chunk, 1, &chunk));
  CA_TRY(ca_take_along_axis(list->chosen, &chunk, 1, &chunk));
  CA_TRY(with_integer(CA_SHIFT_LEFT, &chunk, list->chunk_bits, &chunk));
  // Setting the high bits gives the distance back from the chunk's end.
  CA_TRY(with_integer(CA_OR, numbers, -((int64_t)1 << list->chunk_bits), &place));
  CA_TRY(ca_apply_binary(CA_ADD, &chunk, &place, &place));
  if (count_in_tail(list) > 0) {
    CA_SCOPED_ARRAY(in_chunks);
    CA_SCOPED_ARRAY(in_tail);
    int64_t left_out = list->length - count_in_tail(list) - count_in_chunks(list);
    CA_TRY(with_integer(CA_LT, numbers, count_in_chunks(list), &in_chunks));
    CA_TRY(with_integer(CA_ADD, numbers, left_out, &in_tail));
    CA_TRY(ca_pick(&in_chunks, ca_array_value(&place), ca_array_value(&in_tail), &place));
  }
  return with_integer(CA_ADD, &place, 1, places);
}

static ca_status gather(const candidates *list, const ca_array *rows, ca_array *result) {
  ca_shape shape = {2, {1, count_in_chunks(list) + count_in_tail(list)}};
  CA_SCOPED_ARRAY(places);
  CA_TRY(ca_positions(ca_array_device(rows), CA_INT64, &shape, &places));
  CA_TRY(locate(list, &places, &places));
  return ca_take_along_axis(rows, &places, 1, result);
}

static ca_status best_places(const ca_array *rows, int64_t count, bool descending,
                             ca_array *result) {
  int64_t length = rows->shape.dims[1];
  CA_SCOPED_ARRAY(places);
  CA_SCOPED_ARRAY(best);
  int64_t most = ca_array_device(rows)->profile.cpu_shaped ? MOST_SORTED_CPU : MOST_SORTED_GPU;
  bool is_small = length <= LONGEST_SORTED && ca_array_size(rows) <= most;
  if (is_small || length / count < (int64_t)LEAST_CHUNK * LEAST_SHRINKAGE ||
      ca_dtype_kind(rows->dtype) == CA_COMPLEX) {
    CA_TRY(ca_argsort(rows, 1, descending, &places));
    ca_array first = ca_view_slice(&places, 1, 0, count, 1);
    ca_array_share(&first, result);
    return CA_OK;
  }
  // The two problems are least when they are of one size.
  int64_t chunk_bits = ca_max(ca_log2_up(length / count) / 2, ca_log2_up(LEAST_CHUNK));
  CA_TRY(find_leaders(rows, (leading){chunk_bits, descending}, &best));
  CA_TRY(best_places(&best, count, descending, &places));
  CA_TRY(ca_sort(&places, 1, false, &places));
  candidates list = {&places, chunk_bits, length};
  CA_TRY(gather(&list, rows, &best));
  CA_TRY(best_places(&best, count, descending, &best));
  CA_TRY(with_integer(CA_SUBTRACT, &best, 1, &best));
  return locate(&list, &best, result);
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
