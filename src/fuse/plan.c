#include "fuse/plan.h"

#include "device/loan.h"
#include "device/runtime.h"

#include <string.h>

// OpenCL promises 1024 bytes of arguments, which two holes and the kernel's own must share.
enum { HOLE_ARGUMENT_BYTES = 400, HOLE_STEPS = 160, MOST_HOLE_STEPS = 255 };
// A node is kept for a second use if it costs more than this, and takes little of the device.
enum { CHEAP_COST = 8, KEPT_MEMORY_SHARE = 16 };

typedef struct walk {
  ca_plan *plan;
  const ca_fused_hole *hole;
  enum { LOADING, SURVEYING, STORING } mode;
  uint64_t stamp;
  ca_node *root, *source;
  ca_node *largest_fitting; // the best place to cut the graph if it outgrows a hole
  int first_step, first_node, argument_bytes;
  int64_t transposed_width;
  bool loops;
  const ca_array *reads[MOST_HOLE_STEPS + 1]; // by step
} walk;

static int steps_taken(const walk *walk) { return walk->plan->step_count - walk->first_step; }

static int add_step(walk *walk, ca_step step) {
  ca_plan *plan = walk->plan;
  int number = steps_taken(walk);
  plan->overflowed |= plan->step_count == CA_MOST_STEPS || number == MOST_HOLE_STEPS;
  if (plan->overflowed) return 0;
  step.lanes = walk->hole->lanes;
  plan->steps.at[plan->step_count++] = step;
  walk->reads[number] = NULL;
  return number;
}

static const ca_loan *loan_of(const ca_array *array) {
  return ca_array_buffer(array) ? ca_array_buffer(array)->loan : NULL;
}

static int access_flags(const walk *walk, const ca_array *view) {
  int lanes = walk->hole->lanes, last = view->shape.ndim - 1;
  int flags = view->strides[last] == 1   ? CA_ACCESS_NEIGHBOURS
              : view->strides[last] == 0 ? CA_ACCESS_REPEATS
                                         : 0;
  if (last == 1 && view->strides[0] == 0 && view->strides[1] == 1) flags |= CA_ACCESS_CYCLES;
  if (lanes == 1) return flags | CA_ACCESS_ONE_ROW;
  // A CPU gains too little from alignment to pay for more programs.
  if (!(walk->hole->flags & CA_ALIGNED) || ca_array_device(view)->profile.cpu_shaped) return flags;
  if (last > 0 && view->shape.dims[last] % lanes != 0) return flags;
  if (last > 0) flags |= CA_ACCESS_ONE_ROW;
  bool aligned = flags & CA_ACCESS_NEIGHBOURS && view->offset % lanes == 0;
  if (loan_of(view)) aligned &= loan_of(view)->aligned;
  for (int axis = 0; axis < last; axis++) aligned &= view->strides[axis] % lanes == 0;
  return aligned ? flags | CA_ACCESS_ALIGNED : flags;
}

static void add_place(walk *walk, const ca_array *array) {
  ca_kernel *kernel = walk->plan->kernel;
  int64_t elements = ca_min(ca_array_size(array), array->storage->size);
  ca_kernel_buffer_part(kernel, ca_array_buffer(array), elements * ca_dtype_size(array->dtype));
  ca_kernel_index(kernel, array->offset);
  ca_kernel_reach(kernel, ca_max(array->storage->size, ca_array_size(array)));
  walk->argument_bytes += 16;
}

static void note_transposition(walk *walk, const ca_array *view) {
  int last = view->shape.ndim - 1;
  for (int axis = 0; axis < last && view->strides[last] != 0; axis++)
    if (view->strides[axis] == 1)
      walk->transposed_width = ca_shape_split(&view->shape, axis, axis).inner;
}

static int add_access(walk *walk, ca_step step, const ca_array *array) {
  ca_array view = ca_view_collapse(array);
  step.dtype = array->dtype;
  step.flags = access_flags(walk, &view);
  bool plain = view.shape.ndim == 1 && step.flags & (CA_ACCESS_NEIGHBOURS | CA_ACCESS_REPEATS);
  // A plain read may run into the padding, which a loan lacks. A strided one stops at the end.
  if (step.kind == CA_STEP_READ && loan_of(array)) plain = false;
  step.count = plain ? 0 : view.shape.ndim;
  add_place(walk, &view);
  for (int axis = 0; axis < step.count; axis++)
    ca_kernel_axis(walk->plan->kernel, view.shape.dims[axis], view.strides[axis]);
  walk->argument_bytes += 32 * step.count;
  note_transposition(walk, &view);
  return add_step(walk, step);
}

static bool same_view(const ca_array *a, const ca_array *b) {
  return a->storage == b->storage && a->offset == b->offset &&
         ca_shape_equal(&a->shape, &b->shape) &&
         memcmp(a->strides, b->strides, a->shape.ndim * sizeof *a->strides) == 0;
}

static int add_read(walk *walk, const ca_array *array) {
  for (int step = 0; step < steps_taken(walk); step++)
    if (walk->reads[step] && same_view(walk->reads[step], array)) return step;
  int step = add_access(walk, (ca_step){.kind = CA_STEP_READ}, array);
  walk->reads[step] = array;
  return step;
}

static int block(walk *walk, ca_node *node) {
  if (!walk->plan->blocker) walk->plan->blocker = node;
  return 0;
}

static bool worth_keeping(const ca_node *node) {
  const ca_device *device = node->storage.device;
  int64_t most_bytes =
      ca_min(device->profile.memory / KEPT_MEMORY_SHARE, device->largest_buffer / 2);
  return node->algorithm ||
         (node->cost > CHEAP_COST && ca_storage_bytes(&node->storage) <= most_bytes);
}

static int add_node(walk *walk, ca_node *node);

// Whether the user still holds a node is unknown, as Lua's temporaries linger. So a costly node is
// fused into its first use, and kept when it is needed again other than through the same reader.
static int add_array(walk *walk, const ca_array *array, uint64_t reader_fused_at) {
  ca_node *node = ca_pending_node(array);
  if (!node) return add_read(walk, array);
  if (!ca_view_is_whole(array)) return block(walk, node);
  if (node->storage.walk == walk->stamp) {
    node->readers_in_walk++;
    return node->step;
  }
  bool used_before = node->fused_at && node->fused_at != reader_fused_at;
  if (walk->mode != STORING && used_before && worth_keeping(node)) return block(walk, node);
  return add_node(walk, node);
}

static int add_operand(walk *walk, const ca_node *node, const ca_operand *operand) {
  if (!operand->array) {
    ca_kernel_bytes(walk->plan->kernel, &operand->value, ca_dtype_size(operand->dtype));
    walk->argument_bytes += (int)ca_max(8, ca_dtype_size(operand->dtype));
    ca_step_kind kind = operand->kind == CA_CONSTANT_OPERAND ? CA_STEP_CONSTANT : CA_STEP_UNIFORM;
    return add_step(walk, (ca_step){.kind = kind, .dtype = operand->dtype});
  }
  if (operand->kind == CA_TABLE_OPERAND) {
    if (ca_pending_node(operand->array)) return block(walk, ca_pending_node(operand->array));
    add_place(walk, operand->array);
    return add_step(walk, (ca_step){.kind = CA_STEP_TABLE, .dtype = operand->array->dtype});
  }
  int value = add_array(walk, operand->array, node->fused_at);
  if (operand->dtype == operand->array->dtype) return value;
  return add_step(walk, (ca_step){.kind = CA_STEP_CAST,
                                  .dtype = operand->dtype,
                                  .op_dtype = operand->array->dtype,
                                  .count = 1,
                                  .inputs = {value}});
}

static int add_made_call(walk *walk, ca_step call, const ca_element_op *op) {
  call.kind = CA_STEP_MADE_CALL;
  call.content = op->made->content;
  walk->loops |= op->made->loops;
  int step = add_step(walk, call);
  if (!walk->plan->overflowed) walk->plan->steps.made[walk->first_step + step] = op;
  return step;
}

static int add_call(walk *walk, ca_node *node) {
  const ca_operand *operands = node->recipe;
  ca_step call = {.subject = node->op,
                  .kind = CA_STEP_CALL,
                  .dtype = node->storage.dtype,
                  .op_dtype = node->op_dtype,
                  .count = node->operand_count};
  for (int o = 0; o < node->operand_count && !walk->plan->blocker; o++)
    call.inputs[o] = add_operand(walk, node, &operands[o]);
  if (node->op->made) return add_made_call(walk, call, node->op);
  return node->op->name ? add_step(walk, call) : call.inputs[0];
}

// A load cannot run an algorithm, but that algorithm's store can compute the whole of the load.
static int add_algorithm(walk *walk, ca_node *node) {
  if (!node->algorithm->fuses_store && node != walk->source) return block(walk, node);
  if (walk->mode == LOADING) return block(walk, walk->root);
  if (!walk->source) walk->source = node;
  if (node != walk->source) return block(walk, node);
  return add_step(walk, (ca_step){.kind = CA_STEP_INCOMING, .dtype = node->storage.dtype});
}

static void keep_within_budget(walk *walk, ca_node *node) {
  if (walk->argument_bytes > HOLE_ARGUMENT_BYTES || steps_taken(walk) > HOLE_STEPS) {
    // A single operation always fits in a kernel.
    if (walk->largest_fitting || node != walk->root)
      block(walk, walk->largest_fitting ? walk->largest_fitting : node);
  } else if (!walk->largest_fitting || node->depth >= walk->largest_fitting->depth) {
    walk->largest_fitting = node;
  }
}

static int add_node(walk *walk, ca_node *node) {
  ca_plan *plan = walk->plan;
  node->storage.walk = walk->stamp;
  node->readers_in_walk = 1;
  node->step = node->algorithm ? add_algorithm(walk, node) : add_call(walk, node);
  plan->overflowed |= plan->node_count == CA_MOST_STEPS;
  if (plan->blocker || plan->overflowed) return 0;
  plan->nodes[plan->node_count++] = node;
  if (walk->mode != STORING) keep_within_budget(walk, node);
  return node->step;
}

// Looks from the root down, so that keeping one node spares those below it.
static void keep_shared_nodes(walk *walk, bool root_too) {
  for (int n = walk->plan->node_count - 1; n >= walk->first_node; n--) {
    ca_node *node = walk->plan->nodes[n];
    if (node->storage.reader_count > node->readers_in_walk && worth_keeping(node) &&
        (root_too || node != walk->root))
      block(walk, node);
  }
}

static void begin_walk(walk *walk, ca_plan *plan, const ca_fused_hole *hole) {
  static const ca_step_kind starts[] = {[CA_TYPE_HOLE] = CA_STEP_TYPE,
                                        [CA_LOAD_HOLE] = CA_STEP_LOAD,
                                        [CA_STORE_HOLE] = CA_STEP_STORE,
                                        [CA_WRITE_HOLE] = CA_STEP_STORE,
                                        [CA_THROUGH_HOLE] = CA_STEP_THROUGH};
  memset(walk, 0, offsetof(struct walk, reads));
  walk->plan = plan;
  walk->hole = hole;
  walk->stamp = ++plan->kernel->device->runtime->clock;
  walk->first_step = plan->step_count;
  walk->first_node = plan->node_count;
  add_step(walk, (ca_step){.subject = hole->name,
                           .kind = starts[hole->kind],
                           .dtype = hole->dtype,
                           .flags = hole->flags & CA_ALIGNED});
}

static void plan_load(walk *walk, const ca_array *array) {
  bool again = walk->hole->flags & CA_AGAIN;
  walk->root = ca_pending_node(array);
  int value = add_array(walk, array, again && walk->root ? walk->root->fused_at : 0);
  keep_shared_nodes(walk, !again);
  add_step(walk, (ca_step){.kind = CA_STEP_RETURN, .dtype = array->dtype, .inputs = {value}});
}

// A survey has already found nothing in this graph to evaluate first.
static void plan_store(walk *walk, const ca_sink *sink) {
  walk->mode = STORING;
  walk->source = sink->source;
  int value = add_node(walk, sink->root);
  ca_shape shape = ca_vector_shape(sink->root->storage.size);
  ca_array whole = ca_view_whole(&sink->root->storage, &shape);
  add_access(walk, (ca_step){.kind = CA_STEP_WRITE, .inputs = {value}}, &whole);
}

static void plan_through(walk *walk, const ca_sink *sink) {
  walk->mode = STORING;
  walk->source = sink->source;
  walk->plan->steps.at[walk->first_step].op_dtype = sink->source->storage.dtype;
  int value = add_node(walk, sink->root);
  add_step(walk, (ca_step){.kind = CA_STEP_RETURN, .dtype = walk->hole->dtype, .inputs = {value}});
}

static void plan_write(walk *walk, const ca_array *array) {
  int value = add_step(walk, (ca_step){.kind = CA_STEP_INCOMING, .dtype = array->dtype});
  add_access(walk, (ca_step){.kind = CA_STEP_WRITE, .inputs = {value}}, array);
}

void ca_plan_begin(ca_plan *plan, ca_kernel *kernel) {
  memset(plan, 0, offsetof(ca_plan, steps));
  plan->kernel = kernel;
}

void ca_plan_add(ca_plan *plan, const ca_fused_hole *hole) {
  walk walk;
  begin_walk(&walk, plan, hole);
  if (hole->kind == CA_LOAD_HOLE) plan_load(&walk, hole->array);
  if (hole->kind == CA_STORE_HOLE) plan_store(&walk, hole->sink);
  if (hole->kind == CA_THROUGH_HOLE) plan_through(&walk, hole->sink);
  if (hole->kind == CA_WRITE_HOLE) plan_write(&walk, hole->array);
}

ca_status ca_plan_finish(ca_plan *plan) {
  ca_runtime *runtime = plan->kernel->device->runtime;
  if (plan->overflowed)
    return CA_FAIL(runtime, CA_BAD_INPUT,
                   "the expression is too large for one kernel: call :eval() on a part of it");
  ca_kernel_uint(plan->kernel, 0); // HOLES is never an empty list
  uint64_t launch = ++runtime->clock;
  for (int n = 0; n < plan->node_count; n++) plan->nodes[n]->fused_at = launch;
  return CA_OK;
}

ca_survey ca_plan_survey(ca_node *root) {
  ca_kernel unused;
  ca_plan plan;
  walk walk;
  ca_fused_hole hole = ca_type_hole("survey", root->storage.dtype, 1);
  ca_kernel_begin(&unused, root->storage.device, hole.name, 1);
  ca_plan_begin(&plan, &unused);
  begin_walk(&walk, &plan, &hole);
  walk.mode = SURVEYING;
  walk.root = root;
  add_node(&walk, root);
  keep_shared_nodes(&walk, false);
  // The lanes that an algorithm does not store hold anything.
  if (walk.loops && walk.source) block(&walk, walk.source);
  return (ca_survey){plan.blocker, walk.source, walk.transposed_width};
}
