#include "ops/custom/grid.h"

#include "device/runtime.h"
#include "device/trace.h"

#include <inttypes.h>

// A CPU's driver loops over a group, and may vectorise that loop.
enum { USUAL_GROUP = 256 };

static ca_shape choose_group(const ca_shape *global, bool must_divide, int64_t room) {
  ca_shape group = {.ndim = global->ndim};
  for (int axis = 0; axis < global->ndim; axis++) {
    int64_t length = global->dims[axis], size = 1, most = axis == 2 ? ca_min(room, 64) : room;
    while (2 * size <= ca_min(most, length) && (!must_divide || length % (2 * size) == 0))
      size *= 2;
    group.dims[axis] = size;
    room /= size;
  }
  return group;
}

static ca_status check_group(const ca_raw_kernel *kernel, const ca_raw_call *call,
                             const ca_shape *group, int64_t most) {
  ca_runtime *runtime = call->device->runtime;
  double items = 1;
  for (int axis = 0; axis < group->ndim; axis++) items *= (double)group->dims[axis];
  if (items > (double)most)
    return CA_FAIL(runtime, CA_BAD_INPUT,
                   "group %s is larger than the %" PRId64 " work-items that %s allows for %s",
                   ca_shape_label(group).text, most, call->device->name, kernel->signature.name);
  for (int axis = 0; axis < group->ndim && kernel->sees_groups; axis++)
    if (call->global.dims[axis] % group->dims[axis] != 0)
      return CA_FAIL(runtime, CA_BAD_INPUT,
                     "global %s is not a multiple of group %s, and %s depends on its groups: "
                     "round global up, and check positions in the kernel",
                     ca_shape_label(&call->global).text, ca_shape_label(group).text,
                     kernel->signature.name);
  return CA_OK;
}

ca_status ca_grid_group(const ca_raw_kernel *kernel, const ca_raw_call *call, cl_kernel compiled,
                        ca_shape *group) {
  ca_device *device = call->device;
  size_t most = 1, required[3] = {0};
  cl_int code = clGetKernelWorkGroupInfo(compiled, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                         sizeof most, &most, NULL);
  if (code == CL_SUCCESS)
    code = clGetKernelWorkGroupInfo(compiled, device->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                    sizeof required, required, NULL);
  CA_TRY(ca_check_cl(device->runtime, code, "describe a kernel"));
  *group = call->group;
  if (required[0]) {
    ca_shape fixed = {call->global.ndim, {required[0], required[1], required[2]}};
    if (group->ndim && !ca_shape_equal(group, &fixed))
      return CA_FAIL(device->runtime, CA_BAD_INPUT, "%s requires group %s", kernel->signature.name,
                     ca_shape_label(&fixed).text);
    *group = fixed;
  } else if (!group->ndim) {
    *group = choose_group(&call->global, kernel->sees_groups, ca_min(USUAL_GROUP, (int64_t)most));
  }
  // NVIDIA's driver reports 256 for any kernel, and itself refuses a group that is too large.
  return check_group(kernel, call, group,
                     device->class == CA_DISCRETE_GPU ? device->largest_group : (int64_t)most);
}

// Along each axis in `rests`, the part takes what is left after the whole groups, an item a group.
static bool find_part(const ca_shape *global, const ca_shape *group, int rests, ca_range *part) {
  part->axes = global->ndim;
  for (int axis = 0; axis < global->ndim; axis++) {
    size_t rest = global->dims[axis] % group->dims[axis], whole = global->dims[axis] - rest;
    bool takes_rest = rests >> axis & 1;
    part->first[axis] = takes_rest ? whole : 0;
    part->count[axis] = takes_rest ? rest : whole;
    part->group[axis] = takes_rest ? 1 : group->dims[axis];
    if (part->count[axis] == 0) return false;
  }
  return true;
}

static ca_status launch_part(ca_device *device, cl_kernel compiled, const ca_range *part) {
  device->runtime->stats.launches++;
  cl_int code = clEnqueueNDRangeKernel(device->queue, compiled, part->axes, part->first,
                                       part->count, part->group, 0, NULL, NULL);
  return ca_device_enqueued(device, code, "launch a kernel");
}

// For profiles: a part is taken to move its share of each array.
static int64_t bytes_of_part(const ca_raw_kernel *kernel, const ca_raw_call *call,
                             const ca_range *part) {
  double bytes = 0;
  for (int p = 0; p < kernel->signature.count; p++) {
    const ca_array *array = call->arguments[p].array;
    if (array) bytes += (double)ca_array_size(array) * ca_dtype_size(array->dtype);
  }
  for (int axis = 0; axis < call->global.ndim; axis++)
    bytes = bytes * (double)part->count[axis] / (double)call->global.dims[axis];
  return (int64_t)bytes;
}

ca_status ca_grid_launch(const ca_raw_kernel *kernel, const ca_raw_call *call, cl_kernel compiled,
                         const ca_shape *group) {
  ca_device *device = call->device;
  ca_range part;
  for (int rests = 0; rests < 1 << call->global.ndim; rests++)
    if (find_part(&call->global, group, rests, &part))
      CA_TRY(device->runtime->trace ? ca_trace_range(device, &kernel->source, kernel->key, compiled,
                                                     &part, bytes_of_part(kernel, call, &part))
                                    : launch_part(device, compiled, &part));
  return CA_OK;
}
