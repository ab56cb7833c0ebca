#include "fuse/node.h"

#include "fuse/evaluate.h"

#include <string.h>

// The depth bounds recursion in every walk. Algorithms count more, since they nest on the C stack.
enum { MOST_DEPTH = 64, ALGORITHM_DEPTH = 8, ALGORITHM_COST = 100 };

const ca_element_op ca_identity_op = {.name = NULL};

ca_status ca_check_same_device(const ca_device *device, const ca_array *array) {
  if (ca_array_device(array) == device) return CA_OK;
  return CA_FAIL(device->runtime, CA_BAD_INPUT,
                 "the arrays are on different devices (%s and %s): move one with a:to(device)",
                 device->name, ca_array_device(array)->name);
}

typedef struct node_layout {
  ca_dtype dtype;
  int input_count, depth, cost;
  const void *recipe;
  size_t recipe_size;
} node_layout;

static ca_status new_node(ca_device *device, const node_layout *layout, const ca_shape *shape,
                          ca_array *made) {
  size_t bytes = sizeof(ca_node) + layout->input_count * sizeof(ca_input) + layout->recipe_size;
  CA_TRY(ca_storage_new(device, layout->dtype, shape, bytes, made));
  ca_node *node = (ca_node *)made->storage;
  ca_input *inputs = (ca_input *)(node + 1);
  *node = (ca_node){.storage = node->storage,
                    .recipe = inputs + layout->input_count,
                    .depth = layout->depth,
                    .cost = layout->cost};
  if (layout->recipe_size) memcpy(node->recipe, layout->recipe, layout->recipe_size);
  ca_storage_make_pending(&node->storage, inputs);
  return CA_OK;
}

static ca_status add_input(ca_node *node, const node_layout *layout, const ca_array *array) {
  CA_TRY(ca_check_same_device(node->storage.device, array));
  const ca_node *below = ca_pending_node(array);
  if (below && (below->depth + layout->depth > MOST_DEPTH || !node->storage.device->profile.fuse)) {
    CA_TRY(ca_evaluate(array));
  } else if (below) {
    node->depth = (int)ca_max(node->depth, below->depth + layout->depth);
    node->cost = (int)ca_min(node->cost + below->cost, CA_MOST_COST);
  }
  ca_storage_add_input(&node->storage, array);
  return CA_OK;
}

ca_status ca_node_elementwise(ca_device *device, const ca_element_call *call, const ca_shape *shape,
                              ca_array *result) {
  node_layout layout = {
      call->dtype, 0, 1, call->op->cost, call->operands, call->operand_count * sizeof(ca_operand)};
  for (int o = 0; o < call->operand_count; o++)
    layout.input_count += call->operands[o].array != NULL;
  CA_SCOPED_ARRAY(made);
  CA_TRY(new_node(device, &layout, shape, &made));
  ca_node *node = (ca_node *)made.storage;
  node->op = call->op;
  if (call->op->made) (node->storage.code = call->op->made->owner)->references++;
  node->op_dtype = call->op_dtype;
  node->operand_count = call->operand_count;
  for (int o = 0; o < call->operand_count; o++) {
    const ca_array *array = call->operands[o].array;
    ca_array wide;
    if (!array) continue;
    if (call->operands[o].kind == CA_ARRAY_OPERAND && !ca_shape_equal(&array->shape, shape)) {
      CA_TRY(ca_view_broadcast(array, shape, &wide));
      array = &wide;
    }
    CA_TRY(add_input(node, &layout, array));
    ((ca_operand *)node->recipe)[o].array = ca_node_input(node, node->storage.input_count - 1);
  }
  ca_array_share(&made, result);
  return CA_OK;
}

ca_status ca_node_algorithm(ca_device *device, const ca_algorithm_call *call, const ca_shape *shape,
                            ca_array *result) {
  node_layout layout = {call->dtype,    call->input_count, ALGORITHM_DEPTH,
                        ALGORITHM_COST, call->settings,    call->settings_size};
  CA_SCOPED_ARRAY(made);
  CA_TRY(new_node(device, &layout, shape, &made));
  ca_node *node = (ca_node *)made.storage;
  node->algorithm = call->algorithm;
  for (int i = 0; i < call->input_count; i++) CA_TRY(add_input(node, &layout, &call->inputs[i]));
  ca_array_share(&made, result);
  return CA_OK;
}

ca_status ca_copy_as(const ca_array *array, ca_dtype dtype, ca_array *result) {
  ca_operand operand = {.kind = CA_ARRAY_OPERAND, .dtype = dtype, .array = array};
  ca_element_call call = {&ca_identity_op, dtype, dtype, &operand, 1};
  return ca_node_elementwise(ca_array_device(array), &call, &array->shape, result);
}

ca_status ca_cast(const ca_array *array, ca_dtype dtype, ca_array *result) {
  if (array->dtype != dtype) return ca_copy_as(array, dtype, result);
  ca_array_share(array, result);
  return CA_OK;
}

ca_status ca_whole(const ca_array *array, ca_array *result) {
  if (!ca_view_is_whole(array)) return ca_copy_as(array, array->dtype, result);
  ca_array_share(array, result);
  return CA_OK;
}
