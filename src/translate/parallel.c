#include "fuse/map.h"
#include "translate/run.h"

enum {
  SPANS_FOR_EACH_CORE = 32, // evens out iterations that differ in length
  MOST_GPU_TURNS = 16,      // for each work-item
  MOST_SHORT_COST = 200,
};

int64_t ca_closure_span(const ca_closure *closure, int64_t size) {
  const ca_profile *profile = &closure->device->profile;
  int64_t share = ca_divide_up(size, profile->compute_units * SPANS_FOR_EACH_CORE);
  bool loops = closure->translation->loops;
  if (profile->cpu_shaped) return loops ? share : ca_stream_span(profile, size);
  return profile->group * (loops ? 1 : ca_min(ca_divide_up(share, profile->group), MOST_GPU_TURNS));
}

ca_status ca_parallel(const ca_closure *closure, const ca_shape *shape) {
  ca_device *device = closure->device;
  CA_TRY(ca_shape_check(device->runtime, shape, 1));
  CA_TRY(ca_closure_prepare(closure));
  int64_t size = ca_shape_size(shape);
  if (size == 0) return CA_OK;
  int64_t span = ca_closure_span(closure, size);
  ca_kernel kernel;
  ca_kernel_begin(&kernel, device, "translate/parallel.cl", ca_profile_group(&device->profile));
  ca_kernel_fill_number(&kernel, "rank", shape->ndim);
  const ca_translation *body = closure->translation;
  ca_kernel_fill_number(&kernel, "is_short",
                        !body->loops && !body->can_fail && body->cost <= MOST_SHORT_COST);
  ca_kernel_index(&kernel, size);
  ca_kernel_index(&kernel, span);
  ca_kernel_reach(&kernel, size + span);
  for (int axis = 1; axis < CA_MOST_PARALLEL_AXES; axis++)
    ca_kernel_axis(&kernel, axis < shape->ndim ? shape->dims[axis] : 1, 0);
  ca_fused_hole real = ca_type_hole("lua_float", body->real, 1);
  CA_TRY(ca_closure_launch(closure, &kernel, ca_divide_up(size, span), &real, 1));
  if (!body->can_fail) return CA_OK;
  // The body has run, so it must not be tried again.
  ca_status status = ca_closure_check(closure, shape, &(ca_report){0});
  return status == CA_NO_MEMORY ? CA_DEVICE_FAILED : status;
}
