#include "ops/runs.h"

#include "fuse/evaluate.h"
#include "fuse/hole.h"
#include "fuse/write.h"
#include "ops/fold.h"
#include "ops/scan.h"

enum { FAN = 64, CPU_SPAN = 1024 };

// Some rows of a contiguous array.
static ca_array rows_of(const ca_array *array, int64_t first, int64_t count, int64_t inner) {
  ca_array rows = ca_view_whole(array->storage, &(ca_shape){2, {count, inner}});
  rows.offset = array->offset + first * inner;
  return rows;
}

static ca_status build_pyramid(ca_function combine, const ca_array *values, ca_split split,
                               ca_array *pyramid) {
  ca_shape shape = ca_vector_shape(split.length / (FAN - 1) * split.inner);
  CA_TRY(ca_array_new(ca_array_device(values), values->dtype, &shape, pyramid));
  ca_array level = *values;
  for (int64_t rows = split.length / FAN, first = 0; rows > 0; first += rows, rows /= FAN) {
    CA_SCOPED_ARRAY(folded);
    ca_array below = rows_of(&level, 0, rows * FAN, split.inner);
    level = rows_of(pyramid, first, rows, split.inner);
    ca_fold fold = {combine, false, {rows, FAN, split.inner}};
    CA_TRY(ca_fold_array(&fold, &below, &level.shape, &folded));
    CA_TRY(ca_assign(&level, &folded));
  }
  return CA_OK;
}

static ca_status fill_totals(ca_function combine, const ca_array *values, const ca_array *bounds,
                             const ca_array *totals) {
  ca_device *device = ca_array_device(values);
  ca_split split = ca_shape_split(&values->shape, 0, 0);
  CA_SCOPED_ARRAY(pyramid);
  CA_TRY(build_pyramid(combine, values, split, &pyramid));
  int group = ca_profile_group(&device->profile);
  int64_t size = ca_array_size(totals), span = device->profile.cpu_shaped ? CPU_SPAN : group;
  ca_element identity = ca_combine_identity(combine, values->dtype);
  ca_kernel kernel;
  ca_kernel_begin(&kernel, device, "scan/runs.cl", group);
  ca_kernel_fill_number(&kernel, "fan", FAN);
  ca_kernel_fill_text(&kernel, "combine", ca_combine_name(combine));
  ca_kernel_index(&kernel, size);
  ca_kernel_index(&kernel, span);
  ca_kernel_axis(&kernel, split.inner, 0);
  ca_kernel_index(&kernel, split.length);
  ca_kernel_bytes(&kernel, &identity, ca_dtype_size(values->dtype));
  const ca_array *arrays[] = {bounds, values, &pyramid, totals};
  for (int a = 0; a < CA_COUNT(arrays); a++) ca_kernel_buffer(&kernel, ca_array_buffer(arrays[a]));
  ca_kernel_reach(&kernel, ca_array_size(values));
  ca_fused_hole one = ca_type_hole("one", values->dtype, 1);
  return ca_launch_fused(&kernel, ca_divide_up(size, span), &one, 1);
}

ca_status ca_fold_runs(ca_function combine, const ca_array *values, const ca_array *bounds,
                       ca_array *result) {
  CA_SCOPED_ARRAY(rows);
  CA_SCOPED_ARRAY(limits);
  CA_SCOPED_ARRAY(totals);
  CA_TRY(ca_check_same_device(ca_array_device(bounds), values));
  CA_TRY(ca_cast(values, ca_scan_dtype(combine, values->dtype), &rows));
  CA_TRY(ca_evaluate_whole(&rows, &rows));
  CA_TRY(ca_evaluate_whole(bounds, &limits));
  ca_shape shape = rows.shape;
  shape.dims[0] = ca_array_size(bounds) - 1;
  CA_TRY(ca_array_new(ca_array_device(values), rows.dtype, &shape, &totals));
  if (ca_array_size(&totals) > 0) CA_TRY(fill_totals(combine, &rows, &limits, &totals));
  ca_array_share(&totals, result);
  return CA_OK;
}
