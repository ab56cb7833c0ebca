#include "ops/custom/raw.h"

#include "device/kernel.h"
#include "device/loan.h"
#include "device/program.h"
#include "fuse/evaluate.h"
#include "fuse/write.h"
#include "ops/custom/grid.h"

#include <stdlib.h>
#include <string.h>

static bool mentions_groups(const char *text) {
  static const char *const words[] = {"get_local_",      "get_group_id",      "get_num_groups",
                                      "get_global_size", "get_global_offset", "barrier",
                                      "work_group_",     "sub_group_",        "asm"};
  for (int w = 0; w < CA_COUNT(words); w++)
    if (strstr(text, words[w])) return true;
  return false;
}

ca_status ca_raw_prepare(ca_runtime *runtime, const ca_template *template, const ca_hole *holes,
                         size_t hole_count, const char *name, ca_raw_kernel *kernel) {
  ca_source *source = &kernel->source;
  ca_text error = {0};
  bool valid = ca_render_embedded(source, "custom/prelude.cl", NULL, 0, &error) &&
               ca_source_render(source, template, holes, hole_count, &error) &&
               ca_source_validate(source, &error);
  if (!valid) ca_set_message(runtime, "%s", ca_text_message(&error));
  ca_text_free(&error);
  if (!valid) return CA_BAD_INPUT;
  CA_TRY(ca_read_signature(runtime, source, name, &kernel->signature));
  source->entry = kernel->signature.name;
  kernel->key = ca_hash_add_string((ca_hash){0}, ca_text_string(&source->text));
  kernel->key = ca_hash_add_string(kernel->key, source->entry);
  kernel->sees_groups = mentions_groups(ca_text_string(&source->text));
  return CA_OK;
}

static bool is_written(const ca_raw_kernel *kernel, const ca_raw_call *call, int position) {
  return call->arguments[position].array && !kernel->signature.parameters[position].is_const;
}

static bool points_to_vectors_or_structs(const ca_signature *signature) {
  for (int p = 0; p < signature->count; p++)
    if (signature->parameters[p].passing == CA_GLOBAL_POINTER &&
        signature->parameters[p].width != 1)
      return true;
  return false;
}

// A kernel's pointer is a buffer's start, so any other view goes through a copy. So does a host's
// memory that may be too loosely aligned for the kernel's types.
static bool needs_copy(const ca_raw_kernel *kernel, const ca_array *array) {
  if (array->offset != 0 || !ca_view_is_contiguous(array)) return true;
  const ca_buffer *buffer = ca_array_buffer(array);
  return buffer && buffer->loan && !buffer->loan->aligned &&
         points_to_vectors_or_structs(&kernel->signature);
}

static bool same_view(const ca_array *a, const ca_array *b) {
  return a && a->storage == b->storage && a->offset == b->offset &&
         ca_shape_equal(&a->shape, &b->shape) &&
         memcmp(a->strides, b->strides, a->shape.ndim * sizeof *a->strides) == 0;
}

// The elements lie from `low` to `high`, at multiples of `spacing` from each other.
typedef struct footprint {
  int64_t low, high, spacing;
} footprint;

static int64_t common_divisor(int64_t a, int64_t b) { return b ? common_divisor(b, a % b) : a; }

static footprint footprint_of(const ca_array *array) {
  footprint found = {array->offset, array->offset, 0};
  for (int axis = 0; axis < array->shape.ndim; axis++) {
    int64_t reach = (array->shape.dims[axis] - 1) * array->strides[axis];
    *(reach < 0 ? &found.low : &found.high) += reach;
    if (reach) found.spacing = common_divisor(found.spacing, llabs(array->strides[axis]));
  }
  return found;
}

static bool may_overlap(const ca_array *a, const ca_array *b) {
  if (a->storage != b->storage || !ca_array_size(a) || !ca_array_size(b)) return false;
  footprint first = footprint_of(a), second = footprint_of(b);
  int64_t spacing = ca_max(common_divisor(first.spacing, second.spacing), 1);
  return first.low <= second.high && second.low <= first.high &&
         (a->offset - b->offset) % spacing == 0;
}

// Copying one view back would undo what the kernel wrote through another.
static ca_status check_written(const ca_raw_kernel *kernel, const ca_raw_call *call, int position) {
  const ca_array *array = call->arguments[position].array;
  const ca_raw_parameter *parameters = kernel->signature.parameters;
  if (array->read_only)
    return CA_FAIL(ca_array_runtime(array), CA_BAD_INPUT,
                   "'%s' is a view whose elements repeat, or a read-only loan: declare it const, "
                   "or pass a :copy()",
                   parameters[position].name);
  for (int p = 0; p < position; p++) {
    const ca_array *other = call->arguments[p].array;
    if (is_written(kernel, call, p) && (needs_copy(kernel, array) || needs_copy(kernel, other)) &&
        !same_view(other, array) && may_overlap(other, array))
      return CA_FAIL(ca_array_runtime(array), CA_BAD_INPUT,
                     "'%s' and '%s' are writable views that may overlap: declare one const, or "
                     "pass a :copy()",
                     parameters[p].name, parameters[position].name);
  }
  return CA_OK;
}

// What the kernel is given for an array: the array, or a copy that equal views share.
static ca_status stage(const ca_raw_kernel *kernel, const ca_raw_call *call, int position,
                       ca_array *staged) {
  const ca_array *array = call->arguments[position].array;
  CA_TRY(ca_check_same_device(call->device, array));
  for (int p = 0; p < position; p++)
    if (same_view(call->arguments[p].array, array))
      return ca_array_share(&staged[p], &staged[position]), CA_OK;
  if (needs_copy(kernel, array)) return ca_evaluate_whole(array, &staged[position]);
  ca_array_share(array, &staged[position]);
  return ca_evaluate(array);
}

static ca_status stage_arrays(const ca_raw_kernel *kernel, const ca_raw_call *call,
                              ca_array *staged) {
  for (int p = 0; p < kernel->signature.count; p++) {
    if (is_written(kernel, call, p)) CA_TRY(check_written(kernel, call, p));
    if (call->arguments[p].array) CA_TRY(stage(kernel, call, p, staged));
  }
  for (int p = 0; p < kernel->signature.count; p++)
    if (is_written(kernel, call, p)) CA_TRY(ca_prepare_write(call->arguments[p].array));
  return CA_OK;
}

static ca_status set_arguments(const ca_raw_kernel *kernel, const ca_raw_call *call,
                               const ca_array *staged, cl_kernel compiled) {
  for (int p = 0; p < kernel->signature.count; p++) {
    const ca_raw_argument *argument = &call->arguments[p];
    const ca_raw_parameter *parameter = &kernel->signature.parameters[p];
    const ca_buffer *buffer = argument->array ? ca_array_buffer(&staged[p]) : NULL;
    if (buffer) CA_TRY(ca_check_available(buffer));
    cl_mem memory = buffer ? buffer->memory : NULL;
    cl_int code = argument->array ? clSetKernelArg(compiled, p, sizeof(cl_mem), &memory)
                                  : clSetKernelArg(compiled, p, argument->size, argument->bytes);
    if (code == CL_INVALID_ARG_SIZE)
      return CA_FAIL(call->device->runtime, CA_BAD_INPUT, "'%s' (%s) does not take %zu bytes",
                     parameter->name, parameter->type, argument->size);
    CA_TRY(ca_check_cl(call->device->runtime, code, "take a kernel's argument"));
  }
  return CA_OK;
}

// Some drivers end the process over too much local memory.
static ca_status check_local_memory(ca_device *device, cl_kernel compiled) {
  cl_ulong used = 0, most = device->natural_profile.local_bytes;
  cl_int code = clGetKernelWorkGroupInfo(compiled, device->id, CL_KERNEL_LOCAL_MEM_SIZE,
                                         sizeof used, &used, NULL);
  CA_TRY(ca_check_cl(device->runtime, code, "describe a kernel"));
  if (used <= most) return CA_OK;
  return CA_FAIL(device->runtime, CA_BAD_INPUT, "a group needs %s of local memory, and %s has %s",
                 ca_bytes_label((double)used).text, device->name,
                 ca_bytes_label((double)most).text);
}

// A kernel may leave any byte in a bool array, and the library's own kernels rely on 0 and 1.
static ca_status write_back(const ca_raw_kernel *kernel, const ca_array *array, ca_array written) {
  if (array->dtype == CA_BOOL) written.dtype = CA_UINT8;
  return array->dtype == CA_BOOL || needs_copy(kernel, array) ? ca_assign(array, &written) : CA_OK;
}

static ca_status run_staged(const ca_raw_kernel *kernel, const ca_raw_call *call,
                            ca_array *staged) {
  ca_device *device = call->device;
  CA_TRY(stage_arrays(kernel, call, staged));
  cl_kernel compiled = ca_program_find(device, kernel->key);
  if (!compiled) CA_TRY(ca_program_build(device, kernel->key, &kernel->source, &compiled));
  ca_shape group;
  CA_TRY(ca_grid_group(kernel, call, compiled, &group));
  CA_TRY(set_arguments(kernel, call, staged, compiled));
  CA_TRY(check_local_memory(device, compiled));
  ca_status status = ca_grid_launch(kernel, call, compiled, &group);
  for (int p = 0; p < kernel->signature.count && status == CA_OK; p++)
    if (is_written(kernel, call, p))
      status = write_back(kernel, call->arguments[p].array, staged[p]);
  // Part of the work may be done, so it must not be tried again.
  return status == CA_NO_MEMORY ? CA_DEVICE_FAILED : status;
}

ca_status ca_raw_run(const ca_raw_kernel *kernel, const ca_raw_call *call) {
  ca_array staged[CA_MOST_PARAMETERS];
  for (int p = 0; p < kernel->signature.count; p++) staged[p].storage = NULL;
  ca_status status = run_staged(kernel, call, staged);
  for (int p = 0; p < kernel->signature.count; p++) ca_array_release(&staged[p]);
  return status;
}
