// The lazy graph. A node is a pending storage with the recipe for its contents: either a function
// of its operands' elements, or an algorithm such as a transform or a sort.
#ifndef CA_FUSE_NODE_H
#define CA_FUSE_NODE_H

#include "array/scalar.h"
#include "array/view.h"
#include "template/template.h"

enum { CA_MOST_OPERANDS = 10, CA_MOST_COST = 1000 }; // a loop costs the most

// The definition of an op that was made at run time.
typedef struct ca_made_code {
  ca_counted *owner;    // of this and of the op; each pending node holds a reference
  ca_template library;  // its name is its own, and follows from its text
  uint64_t content;     // stands for the text in a program's key
  ca_dtype scalar_type; // the library also calls this type's functions of one lane
  bool loops;           // and so might never end on lanes that hold anything
} ca_made_code;

// Names an OpenCL function FN(name) that works on any number of lanes. Must be static, or made.
typedef struct ca_element_op {
  const char *name;    // NULL passes the one operand through
  const char *library; // the template that defines it, unless kernels/element/ does
  int cost;            // in additions
  bool positional;     // takes `index_t i, bool aligned` before its operands
  const ca_made_code *made;
} ca_element_op;

extern const ca_element_op ca_identity_op;

typedef struct ca_operand {
  enum {
    CA_ARRAY_OPERAND,    // lanes of `array`, broadcast and cast to `dtype`
    CA_CONSTANT_OPERAND, // `value` in every lane
    CA_UNIFORM_OPERAND,  // `value` as one element
    CA_TABLE_OPERAND,    // a global pointer to `array`, which must be contiguous
  } kind;
  ca_dtype dtype;
  const ca_array *array;
  ca_element value;
} ca_operand;

typedef struct ca_node ca_node;

// Where an algorithm's elements go: through the element-wise nodes above `source`, into the buffer
// of `root`. That buffer exists, and may serve as scratch space until the last store.
typedef struct ca_sink {
  ca_node *source, *root;
} ca_sink;

// Must be static.
typedef struct ca_algorithm {
  // Without this, the sink's root is the node itself, and `run` may fill that buffer directly.
  bool fuses_store;
  // The node's inputs may be pending still. It is never called for an empty result.
  ca_status (*run)(const ca_node *node, const ca_sink *sink);
  // Optional. Adds up pieces of the middle axis of the sink's root without storing it, and gives
  // the sums as {outer, inner, pieces}. Where it cannot, it leaves `sums` without a storage.
  ca_status (*sum_pieces)(const ca_sink *sink, ca_split split, ca_array *sums);
} ca_algorithm;

struct ca_node {
  ca_storage storage;
  const ca_algorithm *algorithm; // or these three:
  const ca_element_op *op;
  ca_dtype op_dtype;
  int operand_count;
  void *recipe;      // the algorithm's settings, or the operands
  int depth, cost;   // both include the pending nodes below
  uint64_t fused_at; // the last launch that computed it without keeping it
  int step, readers_in_walk;
};

static inline ca_node *ca_pending_node(const ca_array *array) {
  return ca_storage_is_pending(array->storage) ? (ca_node *)array->storage : NULL;
}

static inline const ca_array *ca_node_input(const ca_node *node, int position) {
  return &node->storage.inputs[position].array;
}

// Calls the instance of `op` for `op_dtype`, which returns lanes of `dtype`.
typedef struct ca_element_call {
  const ca_element_op *op;
  ca_dtype op_dtype, dtype;
  const ca_operand *operands;
  int operand_count;
} ca_element_call;

// Both refuse arrays of another device.
ca_status ca_node_elementwise(ca_device *device, const ca_element_call *call, const ca_shape *shape,
                              ca_array *result);

typedef struct ca_algorithm_call {
  const ca_algorithm *algorithm;
  ca_dtype dtype;
  const ca_array *inputs;
  int input_count;
  const void *settings; // copied, to be the node's recipe
  size_t settings_size;
} ca_algorithm_call;

ca_status ca_node_algorithm(ca_device *device, const ca_algorithm_call *call, const ca_shape *shape,
                            ca_array *result);

// A lazy contiguous copy as `dtype`.
ca_status ca_copy_as(const ca_array *array, ca_dtype dtype, ca_array *result);
// The array itself if it has that dtype, and otherwise a lazy copy.
ca_status ca_cast(const ca_array *array, ca_dtype dtype, ca_array *result);
// The array itself if it is all of its storage in order, and otherwise a lazy copy.
ca_status ca_whole(const ca_array *array, ca_array *result);

ca_status ca_check_same_device(const ca_device *device, const ca_array *array);

#endif
