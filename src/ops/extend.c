#include "ops/extend.h"

#include "fuse/evaluate.h"
#include "fuse/hole.h"
#include "fuse/map.h"

// One axis, as a course_t in kernels/extend/extend.cl.
typedef struct course {
  int64_t length, count, before;
  int64_t inner; // elements in each of its places, as far as the next axis that is extended
} course;

// A launch extends two axes. An unused one has a single place.
typedef struct extension {
  course courses[2];
  ca_extension mode;
} extension;

static void add_course(ca_kernel *kernel, const course *axis, ca_extension mode) {
  int64_t twice = 2 * axis->count;
  const int64_t periods[] = {
      [CA_REFLECT] = twice - 2, [CA_SYMMETRIC] = twice, [CA_WRAP] = axis->count};
  ca_kernel_axis(kernel, axis->length, axis->count);
  ca_kernel_axis(kernel, axis->inner, axis->before);
  ca_kernel_index(kernel, periods[mode]);
  ca_kernel_index(kernel, twice - 1 - (mode == CA_REFLECT));
}

static ca_status run(const ca_node *node, const ca_sink *sink) {
  const extension *job = node->recipe;
  const ca_profile *profile = &node->storage.device->profile;
  int64_t size = node->storage.size, span = ca_stream_span(profile, size);
  int lanes = ca_profile_lanes(profile);
  CA_SCOPED_ARRAY(source);
  CA_TRY(ca_evaluate_contiguous(ca_node_input(node, 0), &source));
  ca_kernel kernel;
  ca_kernel_begin(&kernel, node->storage.device, "extend/extend.cl", ca_profile_group(profile));
  ca_kernel_index(&kernel, size);
  ca_kernel_index(&kernel, span);
  for (int c = 0; c < CA_COUNT(job->courses); c++) add_course(&kernel, &job->courses[c], job->mode);
  ca_fused_hole holes[] = {ca_load_hole("load", &source, lanes, 0),
                           ca_load_hole("load_one", &source, 1, 0),
                           ca_store_hole("store", sink, lanes, CA_ALIGNED)};
  return ca_launch_fused(&kernel, ca_divide_up(size, span), holes, CA_COUNT(holes));
}

// Extends the last two axes that `changed` has a bit for, and clears those.
static ca_status extend_two(const ca_shape *shape, const int64_t *before, ca_extension mode,
                            unsigned *changed, ca_array *array) {
  static const ca_algorithm algorithm = {.fuses_store = true, .run = run};
  extension job = {{{1, 1, 0, 1}, {1, 1, 0, 1}}, mode};
  ca_shape extended = array->shape;
  for (int axis = shape->ndim - 1, c = 1; axis >= 0 && c >= 0; axis--) {
    course *next = &job.courses[c];
    if (!(*changed >> axis & 1)) {
      next->inner *= extended.dims[axis];
      continue;
    }
    *next = (course){shape->dims[axis], extended.dims[axis], before[axis], next->inner};
    extended.dims[axis] = shape->dims[axis];
    *changed &= ~(1u << axis);
    c--;
  }
  ca_algorithm_call call = {&algorithm, array->dtype, array, 1, &job, sizeof job};
  return ca_node_algorithm(ca_array_device(array), &call, &extended, array);
}

ca_status ca_extend(const ca_array *array, const ca_shape *shape, const int64_t *before,
                    ca_extension mode, ca_array *result) {
  CA_TRY(ca_shape_check(ca_array_runtime(array), shape, ca_dtype_size(array->dtype)));
  unsigned changed = 0;
  for (int axis = 0; axis < shape->ndim; axis++)
    if (before[axis] || shape->dims[axis] != array->shape.dims[axis]) changed |= 1u << axis;
  if (!changed) return ca_copy_as(array, array->dtype, result);
  CA_SCOPED_ARRAY(extended);
  ca_array_share(array, &extended);
  while (changed) CA_TRY(extend_two(shape, before, mode, &changed, &extended));
  ca_array_share(&extended, result);
  return CA_OK;
}
