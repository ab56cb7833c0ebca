#include "ops/fft/fft.h"

#include "fuse/evaluate.h"
#include "fuse/write.h"
#include "ops/elementwise.h"
#include "ops/fft/clfft.h"
#include "ops/fft/tables.h"
#include "ops/fft/transform.h"

#include <stdlib.h>

ca_dtype ca_fft_dtype(const ca_array *array) {
  ca_dtype part = ca_dtype_part(array->dtype);
  if (ca_dtype_kind(part) != CA_REAL) part = ca_dtype_default(ca_array_device(array), CA_REAL);
  return ca_dtype_complex(part);
}

ca_dtype ca_fft_input_dtype(const ca_fft *fft, const ca_array *array) {
  return fft->real && !fft->inverse ? ca_dtype_part(ca_fft_dtype(array)) : ca_fft_dtype(array);
}

ca_dtype ca_fft_result_dtype(const ca_fft *fft, const ca_array *array) {
  return fft->real && fft->inverse ? ca_dtype_part(ca_fft_dtype(array)) : ca_fft_dtype(array);
}

ca_shape ca_fft_result_shape(const ca_fft *fft, const ca_array *array) {
  ca_shape shape = array->shape;
  shape.dims[fft->axis] = ca_fft_result_length(fft);
  return shape;
}

// Multiplies along an axis by the first entries of a table, and cuts the array to the table's
// length.
static ca_status times_table(const ca_array *array, int axis, ca_fft_table table, bool conjugated,
                             ca_array *result) {
  CA_SCOPED_ARRAY(entries);
  CA_SCOPED_ARRAY(factors);
  CA_TRY(ca_fft_get_table(ca_array_device(array), &table, &entries));
  int64_t length = ca_min(array->shape.dims[axis], entries.shape.dims[0]);
  ca_array cut = ca_view_slice(array, axis, 0, length, 1), along = entries;
  along.shape = cut.shape;
  for (int a = 0; a < cut.shape.ndim; a++) along.strides[a] = a == axis;
  ca_array_share(&along, &factors);
  if (conjugated) CA_TRY(ca_apply_unary(CA_CONJ, &factors, &factors));
  return ca_apply_binary(CA_MULTIPLY, &cut, &factors, result);
}

static int64_t bluestein_length(const ca_fft_table *spectrum) {
  return ca_fft_fast_length(spectrum->given + spectrum->kept - 1);
}

// The spectrum of the conjugate chirp, laid around a circle of bluestein_length points.
static ca_status make_chirp_spectrum(ca_device *device, const ca_fft_table *table,
                                     ca_array *result) {
  CA_SCOPED_ARRAY(chirp);
  CA_SCOPED_ARRAY(circle);
  int64_t length = table->length, padded = bluestein_length(table), lags = table->given - 1;
  ca_shape shape = ca_vector_shape(padded);
  CA_TRY(ca_fft_get_table(
      device, &(ca_fft_table){ca_fft_make_chirp, table->dtype, .length = length}, &chirp));
  CA_TRY(ca_array_new(device, table->dtype, &shape, &circle));
  CA_TRY(ca_buffer_zero(ca_array_buffer(&circle), ca_storage_bytes(circle.storage)));
  ca_array ahead = ca_view_slice(&circle, 0, 0, table->kept, 1),
           start = ca_view_slice(&chirp, 0, 0, table->kept, 1);
  ca_array behind = ca_view_slice(&circle, 0, padded - lags, lags, 1);
  ca_array mirrored = ca_view_slice(&chirp, 0, lags, lags, -1);
  CA_TRY(ca_assign(&ahead, &start));
  CA_TRY(ca_assign(&behind, &mirrored));
  CA_TRY(ca_apply_unary(CA_CONJ, &circle, &circle));
  CA_TRY(ca_fft_node(&(ca_fft){.length = padded, .scale = 1}, &circle, &circle));
  return ca_evaluate_whole(&circle, result);
}

// A real transform needs only half of its inputs or results, and so a shorter convolution.
static int64_t half_or_all(int64_t count, int64_t length) {
  return count <= length / 2 + 1 ? length / 2 + 1 : length;
}

// Bluestein's algorithm: any transform is a convolution with a chirp, between two products with it.
// Where the padded length fits on chip, the fuser makes one launch of it all.
static ca_status bluestein(const ca_fft *fft, const ca_array *array, ca_array *result) {
  ca_fft_table chirp = {ca_fft_make_chirp, array->dtype, .length = fft->length};
  int64_t given = half_or_all(array->shape.dims[fft->axis], fft->length);
  int64_t kept = half_or_all(ca_fft_result_length(fft), fft->length);
  // An inverse conjugates the spectrum, which also mirrors the chirp.
  ca_fft_table spectrum = {make_chirp_spectrum, array->dtype, fft->length,
                           .given = fft->inverse ? kept : given,
                           .kept = fft->inverse ? given : kept};
  int64_t padded = bluestein_length(&spectrum);
  ca_fft there = {fft->axis, padded, .scale = 1};
  ca_fft back = {fft->axis, padded, .inverse = true, .scale = fft->scale / (double)padded,
                 .kept = ca_fft_result_length(fft)};
  CA_SCOPED_ARRAY(values);
  CA_TRY(times_table(array, fft->axis, chirp, fft->inverse, &values));
  CA_TRY(ca_fft_node(&there, &values, &values));
  CA_TRY(times_table(&values, fft->axis, spectrum, fft->inverse, &values));
  CA_TRY(ca_fft_node(&back, &values, &values));
  return times_table(&values, fft->axis, chirp, fft->inverse, result);
}

static ca_status complex_transform(const ca_fft *fft, const ca_array *array, ca_array *result) {
  return (ca_fft_has_node(fft, array) ? ca_fft_node : bluestein)(fft, array, result);
}

// A real transform as a complex one of the same length, whose other half is never stored or loaded.
static ca_status real_as_complex(const ca_fft *fft, const ca_array *array, ca_array *result) {
  ca_fft whole = *fft;
  whole.real = false;
  whole.kept = ca_fft_result_length(fft);
  CA_SCOPED_ARRAY(values);
  if (!fft->inverse) {
    CA_TRY(ca_cast(array, ca_fft_dtype(array), &values));
    return complex_transform(&whole, &values, result);
  }
  ca_fft_table counts = {ca_fft_make_bin_counts, ca_dtype_part(array->dtype),
                         .length = fft->length};
  CA_TRY(times_table(array, fft->axis, counts, false, &values));
  CA_TRY(complex_transform(&whole, &values, &values));
  return ca_apply_unary(CA_REAL_PART, &values, result);
}

static ca_status transform(const ca_fft *fft, const ca_array *array, ca_array *result) {
  CA_SCOPED_ARRAY(values);
  CA_TRY(ca_cast(array, ca_fft_input_dtype(fft, array), &values));
  if (!fft->real) return complex_transform(fft, &values, result);
  return (ca_fft_has_node(fft, &values) ? ca_fft_node : real_as_complex)(fft, &values, result);
}

// Rows are better if the axis lies that way in memory, or if there are too few columns for a
// vector.
static bool prefers_rows(const ca_array *array, int axis) {
  int64_t inner = ca_shape_split(&array->shape, axis, axis).inner;
  bool few = ca_array_device(array)->profile.cpu_shaped && inner < CA_FFT_LANES / 2;
  return inner > 1 && (few || (llabs(array->strides[axis]) == 1 && array->shape.dims[axis] > 1));
}

static ca_status transform_as_rows(const ca_fft *fft, const ca_array *array, ca_array *result) {
  ca_fft along_rows = *fft;
  along_rows.axis = array->shape.ndim - 1;
  ca_array rows = ca_view_move_axis(array, fft->axis, along_rows.axis);
  CA_TRY((fft->by_clfft ? ca_clfft_rows : transform)(&along_rows, &rows, result));
  *result = ca_view_move_axis(result, along_rows.axis, fft->axis);
  return CA_OK;
}

ca_status ca_fft_array(const ca_fft *fft, const ca_array *array, ca_array *result) {
  ca_device *device = ca_array_device(array);
  ca_shape shape = ca_fft_result_shape(fft, array);
  ca_dtype dtype = ca_fft_result_dtype(fft, array);
  CA_TRY(ca_shape_check(device->runtime, &shape, ca_dtype_size(dtype)));
  if (ca_array_size(array) == 0)
    return ca_fill(device, dtype, &shape, &(ca_scalar){.kind = CA_INTEGER}, result);
  bool as_rows = fft->by_clfft || prefers_rows(array, fft->axis);
  return (as_rows ? transform_as_rows : transform)(fft, array, result);
}
