#include "ops/sort/sort.h"

#include "fuse/evaluate.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/sort/job.h"

// Sorting fewer elements costs less than a launch to transpose them.
enum { LEAST_TRANSPOSED = 1 << 16 };

static bool is_complex(const ca_array *array) { return ca_dtype_kind(array->dtype) == CA_COMPLEX; }

static bool rows_interleave(const ca_array *keys) {
  int last = keys->shape.ndim - 1;
  for (int axis = 0; axis < last && keys->strides[last] > 1; axis++)
    if (keys->strides[axis] == 1 && keys->shape.dims[axis] > 1) return true;
  return false;
}

static ca_status run_job(ca_sort_job job) {
  CA_SCOPED_ARRAY(transposed);
  if (job.rows * job.length >= LEAST_TRANSPOSED && rows_interleave(job.keys)) {
    CA_TRY(ca_evaluate_whole(job.keys, &transposed));
    job.keys = &transposed;
  }
  if (ca_sort_device(&job)->profile.cpu_shaped)
    return ca_suits_whole_rows(&job) ? ca_whole_row_sort(&job) : ca_split_sort(&job);
  if (ca_suits_census(&job)) return ca_census_sort(&job);
  if (ca_suits_bitonic(&job)) return ca_bitonic_sort(&job);
  bool unsorted = true;
  if (ca_suits_sample(&job)) CA_TRY(ca_sample_sort(&job, &unsorted));
  return unsorted ? ca_radix_sort(&job) : CA_OK;
}

typedef struct settings {
  bool descending, gives_places;
} settings;

static ca_status run_node(const ca_node *node, const ca_sink *sink) {
  const settings *wanted = node->recipe;
  ca_sort_job job = ca_sort_job_of(ca_node_input(node, 0), wanted->descending);
  (wanted->gives_places ? &job.places : &job.values)->sink = sink;
  return run_job(job);
}

static ca_status sort_along(const ca_array *array, int axis, settings wanted, ca_array *result) {
  static const ca_algorithm algorithm = {.fuses_store = true, .run = run_node};
  int last = array->shape.ndim - 1;
  ca_array rows = ca_view_move_axis(array, axis, last);
  ca_algorithm_call call = {.algorithm = &algorithm,
                            .dtype = wanted.gives_places ? CA_INT64 : array->dtype,
                            .inputs = &rows,
                            .input_count = 1,
                            .settings = &wanted,
                            .settings_size = sizeof wanted};
  CA_SCOPED_ARRAY(sorted);
  CA_TRY(ca_node_algorithm(ca_array_device(array), &call, &rows.shape, &sorted));
  ca_array restored = ca_view_move_axis(&sorted, last, axis);
  return ca_whole(&restored, result);
}

// Sorts `order` by a further, weightier key. An order without storage is the given one.
static ca_status reorder_by_real(const ca_array *key, int axis, bool descending, ca_array *order) {
  settings wanted = {descending, true};
  if (!order->storage) return sort_along(key, axis, wanted, order);
  CA_SCOPED_ARRAY(step);
  CA_TRY(ca_take_along_axis(key, order, axis, &step));
  // A sort reads its keys twice, and each reading of these would be a scattered one.
  CA_TRY(ca_evaluate(&step));
  CA_TRY(sort_along(&step, axis, wanted, &step));
  return ca_take_along_axis(order, &step, axis, order);
}

// A complex64 fits in one key.
static ca_status reorder_by_pair(const ca_array *key, int axis, bool descending, ca_array *order) {
  static const ca_element_op op = {"pair_key", "sort/pair_key.cl", .cost = 4};
  CA_SCOPED_ARRAY(keys);
  ca_array_share(key, &keys);
  if (descending) CA_TRY(ca_apply_unary(CA_NEGATIVE, &keys, &keys));
  ca_operand operand = {.kind = CA_ARRAY_OPERAND, .dtype = CA_COMPLEX64, .array = &keys};
  ca_element_call call = {&op, CA_COMPLEX64, CA_UINT64, &operand, 1};
  CA_TRY(ca_node_elementwise(ca_array_device(key), &call, &key->shape, &keys));
  return reorder_by_real(&keys, axis, false, order);
}

static ca_status reorder_by(const ca_array *key, int axis, bool descending, ca_array *order) {
  if (!is_complex(key)) return reorder_by_real(key, axis, descending, order);
  if (key->dtype == CA_COMPLEX64) return reorder_by_pair(key, axis, descending, order);
  static const ca_function parts[] = {CA_IMAG_PART, CA_REAL_PART, CA_ISNAN};
  for (int p = 0; p < CA_COUNT(parts); p++) {
    CA_SCOPED_ARRAY(part);
    CA_TRY(ca_apply_unary(parts[p], key, &part));
    CA_TRY(reorder_by_real(&part, axis, descending && parts[p] != CA_ISNAN, order));
  }
  return CA_OK;
}

static void mark_as_order(const ca_array *order, int axis) {
  int64_t length = order->shape.dims[axis];
  order->storage->as_indices = (ca_known_indices){length, ca_array_size(order) == length};
}

ca_status ca_lexsort(const ca_array *keys, int count, int axis, bool descending, ca_array *result) {
  for (int k = 1; k < count; k++)
    if (!ca_shape_equal(&keys[k].shape, &keys->shape))
      return CA_FAIL(ca_array_runtime(keys), CA_BAD_INPUT, "key %d has shape %s, but key 1 has %s",
                     k + 1, ca_shape_label(&keys[k].shape).text, ca_shape_label(&keys->shape).text);
  CA_SCOPED_ARRAY(order);
  for (int k = 0; k < count; k++) CA_TRY(reorder_by(&keys[k], axis, descending, &order));
  mark_as_order(&order, axis);
  ca_array_share(&order, result);
  return CA_OK;
}

ca_status ca_argsort(const ca_array *array, int axis, bool descending, ca_array *result) {
  return ca_lexsort(array, 1, axis, descending, result);
}

ca_status ca_sort(const ca_array *array, int axis, bool descending, ca_array *result) {
  if (!is_complex(array)) return sort_along(array, axis, (settings){descending, false}, result);
  CA_SCOPED_ARRAY(order);
  CA_TRY(ca_argsort(array, axis, descending, &order));
  return ca_take_along_axis(array, &order, axis, result);
}

// A node has one result, so a sort that gives both runs at once.
static ca_status sort_with_order(const ca_array *keys, bool descending, ca_array *sorted,
                                 ca_array *order) {
  if (is_complex(keys) || ca_array_size(keys) == 0) {
    CA_TRY(ca_argsort(keys, 0, descending, order));
    return ca_take(keys, order, 0, sorted);
  }
  CA_TRY(ca_array_new(ca_array_device(keys), keys->dtype, &keys->shape, sorted));
  CA_TRY(ca_array_new(ca_array_device(keys), CA_INT64, &keys->shape, order));
  ca_sort_job job = ca_sort_job_of(keys, descending);
  job.values.array = sorted;
  job.places.array = order;
  return run_job(job);
}

ca_status ca_check_keyed(const ca_array *keys, const ca_array *values) {
  CA_TRY(ca_check_same_device(ca_array_device(keys), values));
  if (keys->shape.ndim != 1)
    return CA_FAIL(ca_array_runtime(keys), CA_BAD_INPUT,
                   "the keys must be a vector, not of shape %s", ca_shape_label(&keys->shape).text);
  if (values->shape.ndim == 0 || values->shape.dims[0] != keys->shape.dims[0])
    return CA_FAIL(ca_array_runtime(keys), CA_BAD_INPUT,
                   "values of shape %s do not match keys of shape %s on the first axis",
                   ca_shape_label(&values->shape).text, ca_shape_label(&keys->shape).text);
  return CA_OK;
}

ca_status ca_sort_by_key(const ca_array *keys, const ca_array *values, bool descending,
                         ca_array *sorted_keys, ca_array *sorted_values) {
  CA_TRY(ca_check_keyed(keys, values));
  CA_SCOPED_ARRAY(sorted);
  CA_SCOPED_ARRAY(order);
  CA_TRY(sort_with_order(keys, descending, &sorted, &order));
  CA_TRY(ca_take(values, &order, 0, sorted_values));
  ca_array_share(&sorted, sorted_keys);
  return CA_OK;
}
