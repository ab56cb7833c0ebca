#include "ops/gather.h"

#include "fuse/evaluate.h"
#include "fuse/write.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"

#include <inttypes.h>
#include <stdio.h>

static ca_status mark_strays(const ca_array *indices, int64_t length, ca_array *strays) {
  const struct {
    ca_function test;
    int64_t bound;
  } faults[] = {{CA_GT, length}, {CA_LT, -length}};
  CA_SCOPED_ARRAY(fault);
  CA_TRY(ca_apply_scalar(CA_EQ, indices, ca_integer_scalar(0), strays));
  for (int f = 0; f < 1 + ca_dtypes[indices->dtype].is_signed; f++) {
    CA_TRY(ca_apply_scalar(faults[f].test, indices, ca_integer_scalar(faults[f].bound), &fault));
    CA_TRY(ca_apply_binary(CA_OR, strays, &fault, strays));
  }
  return CA_OK;
}

static ca_status reduce_to_host(ca_reduction reduction, const ca_array *array, void *element) {
  CA_SCOPED_ARRAY(reduced);
  CA_TRY(ca_reduce(reduction, array, (1u << array->shape.ndim) - 1, &reduced));
  return ca_download(&reduced, element);
}

static ca_status refuse_first_stray(const ca_array *indices, const ca_array *strays,
                                    const ca_shape *shape, int axis) {
  int64_t position;
  CA_TRY(reduce_to_host(CA_ARGMAX, strays, &position));
  ca_array stray = *indices;
  for (position--; stray.shape.ndim > 0;) {
    int64_t length = stray.shape.dims[stray.shape.ndim - 1];
    stray = ca_view_select(&stray, stray.shape.ndim - 1, position % length);
    position /= length;
  }
  ca_element element;
  CA_TRY(ca_download(&stray, &element));
  int64_t index = ca_scalar_load(indices->dtype, &element).integer;
  char digits[24];
  snprintf(digits, sizeof digits, indices->dtype == CA_UINT64 ? "%" PRIu64 : "%" PRId64, index);
  return CA_FAIL(ca_array_runtime(indices), CA_BAD_INPUT,
                 "%s is out of range for axis %d of shape %s%s", digits, axis + 1,
                 ca_shape_label(shape).text, index ? "" : " (indices start at 1)");
}

ca_status ca_check_indices(const ca_array *indices, const ca_shape *shape, int axis) {
  if (ca_array_size(indices) == 0) return CA_OK; // an empty table makes floats
  if (ca_dtype_kind(indices->dtype) != CA_INTEGER)
    return CA_FAIL(ca_array_runtime(indices), CA_BAD_INPUT,
                   "indices must be integers, not %s: convert them with %s",
                   ca_dtype_name(indices->dtype),
                   indices->dtype == CA_BOOL ? "ca.where" : ":astype('int64')");
  // An order often serves several arrays, and would be sorted again for the second.
  if (ca_pending_node(indices) && ca_pending_node(indices)->algorithm) CA_TRY(ca_evaluate(indices));
  ca_known_indices *known = &indices->storage->as_indices;
  if (known->length && known->length <= shape->dims[axis]) return CA_OK;
  CA_SCOPED_ARRAY(strays);
  uint8_t found;
  CA_TRY(mark_strays(indices, shape->dims[axis], &strays));
  CA_TRY(reduce_to_host(CA_ANY, &strays, &found));
  if (found) return refuse_first_stray(indices, &strays, shape, axis);
  if (ca_view_is_whole(indices) && ca_buffer_is_private(ca_array_buffer(indices)))
    known->length = shape->dims[axis];
  return CA_OK;
}

static ca_operand lanes_of(const ca_array *array) {
  return (ca_operand){.kind = CA_ARRAY_OPERAND, .dtype = CA_INT64, .array = array};
}

static ca_operand uniform(int64_t value) {
  return (ca_operand){.kind = CA_UNIFORM_OPERAND, .dtype = CA_INT64, .value.i64 = value};
}

static ca_status step_to(const ca_array *array, int axis, const ca_array *indices,
                         ca_array *offsets) {
  static const ca_element_op op = {"step_to", "gather/offsets.cl", .cost = 1};
  ca_operand operands[] = {lanes_of(offsets), lanes_of(indices), uniform(array->shape.dims[axis]),
                           uniform(array->strides[axis])};
  ca_element_call call = {&op, CA_INT64, CA_INT64, operands, CA_COUNT(operands)};
  return ca_node_elementwise(ca_array_device(array), &call, &offsets->shape, offsets);
}

// Adds each element's own offset in `layout`, to whose shape the offsets broadcast.
static ca_status step_along_axes(const ca_array *layout, ca_array *offsets) {
  static const ca_element_op op = {"step_along", "gather/offsets.cl", 2, .positional = true};
  ca_array runs = ca_view_collapse(layout), wide;
  CA_TRY(ca_view_broadcast(offsets, &layout->shape, &wide));
  ca_array_share(&wide, offsets);
  for (int axis = 0; axis < runs.shape.ndim; axis++) {
    ca_split split = ca_shape_split(&runs.shape, axis, axis);
    if (runs.strides[axis] == 0 || split.length == 1) continue;
    ca_operand operands[] = {lanes_of(offsets), uniform(split.inner), uniform(split.length),
                             uniform(runs.strides[axis])};
    ca_element_call call = {&op, CA_INT64, CA_INT64, operands, CA_COUNT(operands)};
    CA_TRY(ca_node_elementwise(ca_array_device(layout), &call, &layout->shape, offsets));
  }
  return CA_OK;
}

static ca_status start_at(const ca_array *array, const ca_shape *shape, ca_array *offsets) {
  ca_scalar first = ca_integer_scalar(array->offset);
  return ca_fill(ca_array_device(array), CA_INT64, shape, &first, offsets);
}

ca_status ca_selection_starts(const ca_selection *selection, ca_array *starts) {
  const ca_array *array = &selection->array;
  ca_shape shape = {0};
  for (int axis = 0; axis < array->shape.ndim; axis++)
    if (selection->indices[axis])
      CA_TRY(ca_shape_broadcast(ca_array_runtime(array), &shape, &selection->indices[axis]->shape));
  CA_TRY(start_at(array, &shape, starts));
  for (int axis = 0; axis < array->shape.ndim; axis++)
    if (selection->indices[axis]) CA_TRY(step_to(array, axis, selection->indices[axis], starts));
  return CA_OK;
}

ca_status ca_selection_offsets(const ca_selection *selection, const ca_array *starts,
                               ca_array *offsets) {
  ca_array layout = selection->array, spread = *starts;
  for (int axis = layout.shape.ndim - 1; axis >= 0; axis--)
    if (selection->indices[axis]) layout = ca_view_select(&layout, axis, 0);
  int whole_axes = layout.shape.ndim, ndim = whole_axes + starts->shape.ndim;
  if (ndim > CA_MOST_AXES)
    return CA_FAIL(ca_array_runtime(starts), CA_BAD_INPUT,
                   "the result would have %d axes, and an array has at most %d", ndim,
                   CA_MOST_AXES);
  for (int axis = 0; axis < starts->shape.ndim; axis++)
    layout = ca_view_insert_axis(&layout, selection->place + axis, starts->shape.dims[axis], 0);
  for (int axis = selection->place; axis < whole_axes; axis++)
    spread = ca_view_insert_axis(&spread, spread.shape.ndim, 1, 0);
  CA_TRY(ca_shape_check(ca_array_runtime(starts), &layout.shape, ca_dtype_size(layout.dtype)));
  ca_array_share(&spread, offsets);
  return step_along_axes(&layout, offsets);
}

static ca_status fetch(ca_storage *storage, const ca_array *offsets, ca_array *result) {
  static const ca_element_op op = {"fetch", "gather/fetch.cl", .cost = 10};
  ca_shape all = ca_vector_shape(storage->size);
  ca_array table = ca_view_whole(storage, &all);
  ca_operand operands[] = {{.kind = CA_TABLE_OPERAND, .dtype = table.dtype, .array = &table},
                           {.kind = CA_ARRAY_OPERAND, .dtype = CA_UINT64, .array = offsets},
                           uniform(ca_max(storage->size - 1, 0))};
  ca_element_call call = {&op, table.dtype, table.dtype, operands, CA_COUNT(operands)};
  return ca_node_elementwise(storage->device, &call, &offsets->shape, result);
}

ca_status ca_gather(const ca_selection *selection, ca_array *result) {
  CA_SCOPED_ARRAY(offsets);
  CA_TRY(ca_selection_starts(selection, &offsets));
  CA_TRY(ca_selection_offsets(selection, &offsets, &offsets));
  return fetch(selection->array.storage, &offsets, result);
}

ca_selection ca_select_along(const ca_array *array, const ca_array *indices, int axis) {
  ca_selection selection = {.array = *array, .place = axis};
  selection.indices[axis] = indices;
  return selection;
}

ca_status ca_take(const ca_array *array, const ca_array *indices, int axis, ca_array *result) {
  ca_selection selection = ca_select_along(array, indices, axis);
  return ca_gather(&selection, result);
}

ca_status ca_take_along_axis(const ca_array *array, const ca_array *indices, int axis,
                             ca_array *result) {
  ca_runtime *runtime = ca_array_runtime(array);
  ca_array layout = *array;
  layout.shape.dims[axis] = 1;
  ca_shape shape = layout.shape;
  if (indices->shape.ndim != shape.ndim || ca_shape_broadcast(runtime, &shape, &indices->shape))
    return CA_FAIL(
        runtime, CA_BAD_INPUT, "indices of shape %s must match shape %s except along axis %d",
        ca_shape_label(&indices->shape).text, ca_shape_label(&array->shape).text, axis + 1);
  CA_TRY(ca_view_broadcast(&layout, &shape, &layout));
  CA_SCOPED_ARRAY(offsets);
  CA_TRY(start_at(array, &shape, &offsets));
  CA_TRY(step_to(array, axis, indices, &offsets));
  CA_TRY(step_along_axes(&layout, &offsets));
  return fetch(array->storage, &offsets, result);
}
