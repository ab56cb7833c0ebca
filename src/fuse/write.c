#include "fuse/write.h"

#include "device/loan.h"
#include "fuse/evaluate.h"
#include "fuse/map.h"
#include "fuse/plan.h"

// About what a device copies in the time that a launch takes.
enum { LAUNCH_IN_BYTES = 1 << 17 };

static bool readers_cost_less_than_a_copy(const ca_storage *storage) {
  int64_t budget = ca_storage_bytes(storage);
  for (const ca_input *input = storage->readers; input && budget >= 0; input = input->next)
    budget -= ca_storage_bytes(input->reader) + LAUNCH_IN_BYTES;
  return budget >= 0;
}

static ca_status give_readers_a_copy(ca_storage *storage) {
  CA_SCOPED_ARRAY(copy);
  ca_shape shape = ca_vector_shape(storage->size);
  CA_TRY(ca_array_new(storage->device, storage->dtype, &shape, &copy));
  CA_TRY(ca_buffer_copy(ca_array_buffer(&copy), storage->buffer, ca_storage_bytes(storage)));
  ca_storage_move_readers(storage, copy.storage);
  return CA_OK;
}

ca_status ca_check_writable(const ca_array *array) {
  const ca_buffer *buffer = ca_array_buffer(array);
  if (buffer && buffer->loan && buffer->loan->read_only)
    return CA_FAIL(ca_array_runtime(array), CA_BAD_INPUT,
                   "the host lent this array read-only: write to a :copy()");
  if (!array->read_only) return CA_OK;
  return CA_FAIL(
      ca_array_runtime(array), CA_BAD_INPUT,
      "the array is a view whose elements repeat, so it is read-only: write to a :copy()");
}

ca_status ca_detach_readers(ca_storage *storage) {
  if (!readers_cost_less_than_a_copy(storage)) return give_readers_a_copy(storage);
  while (storage->readers) CA_TRY(ca_evaluate_node((ca_node *)storage->readers->reader));
  return CA_OK;
}

ca_status ca_prepare_write(const ca_array *array) {
  CA_TRY(ca_check_writable(array));
  CA_TRY(ca_evaluate(array));
  array->storage->as_indices = (ca_known_indices){0};
  return ca_detach_readers(array->storage);
}

// As in NumPy, a value may have more axes than its target if they have length 1.
static ca_array without_leading_ones(const ca_array *array, int ndim) {
  ca_array view = *array;
  while (view.shape.ndim > ndim && view.shape.dims[0] == 1) view = ca_view_select(&view, 0, 0);
  return view;
}

ca_status ca_assigned_values(const ca_array *to, const ca_shape *shape, const ca_array *from,
                             ca_array *values) {
  ca_runtime *runtime = ca_array_runtime(to);
  CA_TRY(ca_check_same_device(ca_array_device(to), from));
  if (ca_dtype_kind(from->dtype) == CA_COMPLEX && ca_dtype_kind(to->dtype) != CA_COMPLEX)
    return CA_FAIL(runtime, CA_BAD_INPUT, "complex values do not fit in %s: assign their :real()",
                   ca_dtype_name(to->dtype));
  ca_array wide = without_leading_ones(from, shape->ndim);
  CA_TRY(ca_view_broadcast(&wide, shape, &wide));
  return ca_copy_as(&wide, to->dtype, values);
}

// Whether writing in place would first take a pass, to compute or to copy the old contents.
static bool is_better_replaced(const ca_array *to) {
  if (!ca_view_is_whole(to)) return false;
  return ca_pending_node(to) ||
         (ca_buffer_is_private(ca_array_buffer(to)) && !readers_cost_less_than_a_copy(to->storage));
}

static ca_status give_readers_the_buffer(const ca_array *array) {
  CA_SCOPED_ARRAY(old);
  ca_storage *storage = array->storage;
  CA_TRY(ca_evaluate(array));
  CA_TRY(ca_storage_new(storage->device, storage->dtype, &array->shape, sizeof *storage, &old));
  old.storage->buffer = storage->buffer;
  storage->buffer = NULL;
  ca_storage_move_readers(storage, old.storage);
  return CA_OK;
}

static ca_status replace_contents(const ca_array *to, const ca_array *values) {
  ca_storage *storage = to->storage;
  CA_TRY(ca_evaluate(values));
  if (storage->readers) CA_TRY(give_readers_the_buffer(to));
  ca_storage_complete(storage);
  ca_buffer_release(&storage->buffer);
  storage->buffer = values->storage->buffer;
  storage->as_indices = (ca_known_indices){0};
  values->storage->buffer = NULL;
  return CA_OK;
}

ca_status ca_overwrite(const ca_array *to, const ca_array *values) {
  CA_TRY(ca_check_writable(to));
  if (ca_array_size(to) == 0) return CA_OK;
  if (is_better_replaced(to)) return replace_contents(to, values);
  CA_TRY(ca_prepare_write(to));
  ca_node *node = ca_pending_node(values);
  return ca_map(values, to, node ? ca_plan_survey(node).transposed_width : 0);
}

ca_status ca_assign(const ca_array *to, const ca_array *from) {
  CA_SCOPED_ARRAY(values);
  CA_TRY(ca_assigned_values(to, &to->shape, from, &values));
  return ca_overwrite(to, &values);
}

ca_status ca_fill(ca_device *device, ca_dtype dtype, const ca_shape *shape, const ca_scalar *value,
                  ca_array *result) {
  ca_operand constant = {.kind = CA_CONSTANT_OPERAND, .dtype = dtype};
  CA_TRY(ca_scalar_store(device->runtime, value, dtype, &constant.value));
  ca_element_call call = {&ca_identity_op, dtype, dtype, &constant, 1};
  return ca_node_elementwise(device, &call, shape, result);
}

static ca_status assign_element(const ca_array *to, const ca_scalar *value) {
  ca_element element;
  int64_t size = ca_dtype_size(to->dtype);
  CA_TRY(ca_scalar_store(ca_array_runtime(to), value, to->dtype, &element));
  CA_TRY(ca_prepare_write(to));
  return ca_buffer_write(ca_array_buffer(to), to->offset * size, size, &element);
}

ca_status ca_assign_scalar(const ca_array *to, const ca_scalar *value) {
  if (ca_array_size(to) == 1) return assign_element(to, value);
  CA_SCOPED_ARRAY(values);
  CA_TRY(ca_fill(ca_array_device(to), to->dtype, &to->shape, value, &values));
  return ca_assign(to, &values);
}
