#include "ops/scatter.h"

#include "fuse/evaluate.h"
#include "fuse/map.h"
#include "fuse/write.h"

enum {
  FEW_VALUES = 32, // one work-item of a GPU stores these sooner than more launches start
  LEAST_SHARED_BYTES = 1 << 20, // a smaller target is as fast in one core's cache
  MOST_OWNERS = 8,              // each reads all the values, so more cores gain little
  BATCH = 1 << 27,              // positions that one hash table settles
};

typedef struct scattering {
  const ca_selection *selection;
  ca_array *starts, *offsets, *values;
  bool adds;
} scattering;

typedef struct extent {
  int64_t lowest, count;
} extent;

// The part of its storage within which a view lies.
static extent extent_of(const ca_array *array) {
  extent extent = {array->offset, 1};
  for (int axis = 0; axis < array->shape.ndim; axis++) {
    int64_t reach = (array->shape.dims[axis] - 1) * array->strides[axis];
    extent.lowest += ca_min(reach, 0);
    extent.count += ca_max(reach, -reach);
  }
  return extent;
}

void ca_fill_atomic_holes(ca_kernel *kernel, ca_dtype dtype) {
  ca_kernel_fill_text(kernel, "part", ca_dtypes[ca_dtype_part(dtype)].element);
  ca_kernel_fill_number(kernel, "part_bytes", ca_dtype_size(ca_dtype_part(dtype)));
}

static void begin(ca_kernel *kernel, const char *template, int group, const scattering *job) {
  const ca_array *target = &job->selection->array;
  ca_kernel_begin(kernel, ca_array_device(target), template, group);
  ca_kernel_fill_number(kernel, "adds", job->adds);
  ca_fill_atomic_holes(kernel, target->dtype);
  ca_kernel_buffer(kernel, ca_array_buffer(target));
  ca_kernel_index(kernel, ca_array_size(job->values));
}

static ca_status launch(ca_kernel *kernel, int64_t groups, const scattering *job) {
  int lanes = kernel->device->profile.cpu_shaped ? 16 : 1;
  ca_fused_hole holes[] = {ca_load_hole("offsets", job->offsets, lanes, CA_AGAIN),
                           ca_load_hole("values", job->values, lanes, CA_AGAIN),
                           ca_type_hole("one", job->values->dtype, 1)};
  return ca_launch_fused(kernel, groups, holes, CA_COUNT(holes));
}

static ca_status scatter_in_parallel(const scattering *job) {
  const ca_profile *profile = &ca_array_device(job->values)->profile;
  int64_t size = ca_array_size(job->values), span = ca_stream_span(profile, size);
  ca_kernel kernel;
  begin(&kernel, "scatter/parallel.cl", ca_profile_group(profile), job);
  ca_kernel_index(&kernel, span);
  return launch(&kernel, ca_divide_up(size, span), job);
}

static ca_status scatter_in_order(const scattering *job) {
  ca_device *device = ca_array_device(job->values);
  extent extent = extent_of(&job->selection->array);
  int element = ca_dtype_size(job->values->dtype);
  bool shared = ca_min(extent.count, ca_array_size(job->values)) * element >= LEAST_SHARED_BYTES;
  int64_t owners = shared ? ca_min(device->profile.compute_units, MOST_OWNERS) : 1;
  ca_kernel kernel;
  begin(&kernel, "scatter/in_order.cl", 1, job);
  ca_kernel_index(&kernel, extent.lowest);
  ca_kernel_index(&kernel, ca_divide_up(extent.count, owners));
  return launch(&kernel, owners, job);
}

// Makes negative each start that a later one of the same batch repeats.
static ca_status keep_last(const ca_array *starts, int64_t range, const ca_array *kept) {
  ca_device *device = ca_array_device(starts);
  int64_t size = ca_array_size(starts), group = device->profile.group;
  bool hashed = range > 4 * size;
  int slot_bits = ca_log2_up(hashed ? 2 * size : range);
  int64_t bytes = (int64_t)sizeof(uint32_t) << slot_bits;
  CA_SCOPED_BUFFER(table);
  CA_TRY(ca_buffer_new(device, bytes, &table));
  CA_TRY(ca_buffer_zero(table, bytes));
  ca_fused_hole holes[] = {ca_load_hole("starts", starts, 1, CA_AGAIN),
                           ca_write_hole("store", kept, 1, 0)};
  for (int hole_count = 1; hole_count <= 2; hole_count++) {
    ca_kernel kernel;
    ca_kernel_begin(&kernel, device, "scatter/last.cl", (int)group);
    ca_kernel_buffer(&kernel, table);
    ca_kernel_uint(&kernel, slot_bits);
    ca_kernel_uint(&kernel, hashed);
    ca_kernel_index(&kernel, size);
    CA_TRY(ca_launch_fused(&kernel, ca_divide_up(size, group), holes, hole_count));
  }
  return CA_OK;
}

static ca_status scatter_last_of_batch(const scattering *job) {
  CA_SCOPED_ARRAY(kept);
  CA_TRY(ca_array_new(ca_array_device(job->starts), CA_INT64, &job->starts->shape, &kept));
  CA_TRY(keep_last(job->starts, extent_of(&job->selection->array).count, &kept));
  CA_TRY(ca_selection_offsets(job->selection, &kept, job->offsets));
  return scatter_in_parallel(job);
}

// Cuts the index axes from `axis` on into batches. A later batch overwrites an earlier one.
static ca_status scatter_last(const scattering *job, int axis) {
  if (ca_array_size(job->starts) <= BATCH) return scatter_last_of_batch(job);
  ca_split split = ca_shape_split(&job->starts->shape, axis, axis);
  int64_t step = ca_max(BATCH / split.inner, 1);
  for (int64_t first = 0; first < split.length; first += step) {
    int64_t count = ca_min(step, split.length - first);
    ca_array starts = ca_view_slice(job->starts, axis, first, count, 1);
    ca_array values = ca_view_slice(job->values, job->selection->place + axis, first, count, 1);
    CA_TRY(scatter_last(&(scattering){job->selection, &starts, job->offsets, &values, false},
                        axis + 1));
  }
  return CA_OK;
}

// A lazy copy, which a write to the target therefore leaves as it is.
static ca_status values_for(const ca_array *target, const ca_shape *shape, ca_value value,
                            ca_array *values) {
  if (value.array) return ca_assigned_values(target, shape, value.array, values);
  return ca_fill(ca_array_device(target), target->dtype, shape, &value.scalar, values);
}

// One index array without repeats is enough, unless the others broadcast it.
static bool names_none_twice(const ca_selection *selection, const ca_array *starts) {
  for (int axis = 0; axis < selection->array.shape.ndim; axis++) {
    const ca_array *indices = selection->indices[axis];
    if (indices && indices->storage->as_indices.distinct && !indices->read_only &&
        ca_array_size(indices) == ca_array_size(starts))
      return true;
  }
  return ca_array_size(starts) == 1;
}

static ca_status scatter(const ca_selection *selection, ca_value value, bool adds) {
  const ca_array *target = &selection->array;
  CA_SCOPED_ARRAY(starts);
  CA_SCOPED_ARRAY(offsets);
  CA_SCOPED_ARRAY(values);
  scattering job = {selection, &starts, &offsets, &values, adds};
  CA_TRY(ca_selection_starts(selection, &starts));
  CA_TRY(ca_selection_offsets(selection, &starts, &offsets));
  CA_TRY(values_for(target, &offsets.shape, value, &values));
  if (ca_array_size(&values) == 0) return ca_check_writable(target);
  bool any_order = !adds && (!value.array || names_none_twice(selection, &starts));
  CA_TRY(ca_prepare_write(target));
  bool in_order =
      ca_array_device(target)->profile.cpu_shaped || ca_array_size(&values) <= FEW_VALUES;
  if (any_order) return scatter_in_parallel(&job);
  if (in_order) return scatter_in_order(&job);
  return adds ? scatter_in_parallel(&job) : scatter_last(&job, 0);
}

ca_status ca_scatter(const ca_selection *selection, ca_value values) {
  return scatter(selection, values, false);
}

ca_status ca_scatter_add(const ca_selection *selection, ca_value values) {
  const ca_array *target = &selection->array;
  ca_kind kind = values.array ? ca_dtype_kind(values.array->dtype) : values.scalar.kind;
  if (kind > ca_dtype_kind(target->dtype) && (!values.array || ca_array_size(values.array) > 0))
    return CA_FAIL(ca_array_runtime(target), CA_BAD_INPUT,
                   "the sums would not fit in %s: convert the array or the values with :astype",
                   ca_dtype_name(target->dtype));
  return scatter(selection, values, true);
}

ca_status ca_fill_where(const ca_array *target, const ca_array *mask, ca_value value) {
  CA_SCOPED_ARRAY(values);
  CA_TRY(ca_check_same_device(ca_array_device(target), mask));
  CA_TRY(values_for(target, &target->shape, value, &values));
  CA_TRY(ca_pick(mask, ca_array_value(&values), ca_array_value(target), &values));
  return ca_overwrite(target, &values);
}
