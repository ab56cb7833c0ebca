#include "ops/sort/quantile.h"

#include "fuse/write.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/reshape.h"
#include "ops/sort/rank.h"
#include "ops/sort/sort.h"

#include <math.h>
#include <stdlib.h>

enum {
  LONGEST_SORTED = 1 << 15, // a search's counts outweigh shorter rows
  MOST_SEARCHES = 4,        // a sort costs less than more of them
};

// A quantile lies `fraction` of the way from the element of rank `low` to that of `high`.
typedef struct position {
  int64_t low, high;
  double fraction;
} position;

static position position_of(double level, int64_t length) {
  double exact = level * (double)(length - 1);
  int64_t low = (int64_t)exact;
  return (position){low, ca_min(low + 1, length - 1), exact - (double)low};
}

static ca_dtype result_dtype(const ca_array *array) {
  return ca_dtype_kind(array->dtype) >= CA_REAL ? array->dtype
                                                : ca_dtype_default(ca_array_device(array), CA_REAL);
}

enum { LOW, HIGH, LAST, FRACTION, OPERANDS };

// The operands broadcast to the first one's shape.
static ca_status between_reals(const ca_array *given, ca_array *result) {
  static const ca_element_op op = {.name = "between", .library = "sort/between.cl", .cost = 8};
  ca_dtype dtype = result_dtype(given);
  ca_operand operands[OPERANDS];
  for (int o = 0; o < OPERANDS; o++)
    operands[o] = (ca_operand){.kind = CA_ARRAY_OPERAND, .dtype = dtype, .array = &given[o]};
  ca_element_call call = {&op, dtype, dtype, operands, OPERANDS};
  return ca_node_elementwise(ca_array_device(given), &call, &given->shape, result);
}

static ca_status between_parts(const ca_array *given, ca_function part, ca_array *result) {
  CA_SCOPED_ARRAY(low);
  CA_SCOPED_ARRAY(high);
  CA_SCOPED_ARRAY(last);
  CA_TRY(ca_apply_unary(part, &given[LOW], &low));
  CA_TRY(ca_apply_unary(part, &given[HIGH], &high));
  CA_TRY(ca_apply_unary(part, &given[LAST], &last));
  return between_reals((ca_array[]){low, high, last, given[FRACTION]}, result);
}

static ca_status between(const ca_array *given, ca_array *result) {
  if (ca_dtype_kind(given->dtype) != CA_COMPLEX) return between_reals(given, result);
  CA_SCOPED_ARRAY(re);
  CA_SCOPED_ARRAY(im);
  CA_TRY(between_parts(given, CA_REAL_PART, &re));
  CA_TRY(between_parts(given, CA_IMAG_PART, &im));
  return ca_apply_binary(CA_MAKE_COMPLEX, &re, &im, result);
}

// Column `at` of a matrix, as a row.
static ca_array column_of(const ca_array *matrix, int64_t at) {
  ca_array column = ca_view_slice(matrix, 1, at, 1, 1);
  return ca_view_move_axis(&column, 1, 0);
}

// One quantile of each row. `sorted` has storage if the rows were worth sorting.
static ca_status one_quantile(const ca_array *rows, const ca_array *sorted, double level,
                              ca_array *result) {
  position at = position_of(level, rows->shape.dims[1]);
  CA_SCOPED_ARRAY(found);
  CA_SCOPED_ARRAY(fraction);
  if (!sorted->storage) {
    CA_TRY(ca_find_rank(rows, at.low, &found));
    sorted = &found;
    at = (position){0, 1, at.fraction}; // it holds only the two neighbours and the last
  }
  ca_array low = column_of(sorted, at.low);
  ca_scalar value = ca_real_scalar(at.fraction);
  CA_TRY(ca_fill(ca_array_device(rows), ca_dtype_part(result_dtype(rows)), &low.shape, &value,
                 &fraction));
  return between((ca_array[]){low, column_of(sorted, at.high),
                              column_of(sorted, sorted->shape.dims[1] - 1), fraction},
                 result);
}

static ca_status few_quantiles(const ca_array *rows, const double *levels, int count,
                               ca_array *result) {
  CA_SCOPED_ARRAY(sorted);
  if (rows->shape.dims[1] <= LONGEST_SORTED || ca_dtype_kind(rows->dtype) == CA_COMPLEX)
    CA_TRY(ca_sort(rows, 1, false, &sorted));
  if (count == 1) return one_quantile(rows, &sorted, *levels, result);
  ca_array each[MOST_SEARCHES] = {0};
  ca_status status = CA_OK;
  for (int q = 0; q < count && status == CA_OK; q++)
    status = one_quantile(rows, &sorted, levels[q], &each[q]);
  if (status == CA_OK) status = ca_concatenate(each, count, 0, result);
  for (int q = 0; q < count; q++) ca_array_release(&each[q]);
  return status;
}

// Uploads {2, count} places of the neighbours, and {count, 1} fractions.
static ca_status upload_positions(const ca_array *rows, const double *levels, int64_t count,
                                  ca_array *places, ca_array *fractions) {
  ca_device *device = ca_array_device(rows);
  ca_dtype real = ca_dtype_part(result_dtype(rows));
  int64_t *table = calloc(3 * count + 1, sizeof *table);
  if (!table) return CA_NO_HOST_MEMORY(device->runtime);
  char *parts = (char *)(table + 2 * count);
  for (int64_t q = 0; q < count; q++) {
    position at = position_of(levels[q], rows->shape.dims[1]);
    ca_scalar fraction = ca_real_scalar(at.fraction);
    table[q] = at.low + 1;
    table[count + q] = at.high + 1;
    ca_scalar_store(NULL, &fraction, real, parts + q * ca_dtype_size(real));
  }
  ca_status status = ca_array_upload(device, CA_INT64, &(ca_shape){2, {2, count}}, table, places);
  if (status == CA_OK)
    status = ca_array_upload(device, real, &(ca_shape){2, {count, 1}}, parts, fractions);
  free(table);
  return status;
}

static ca_status many_quantiles(const ca_array *rows, const double *levels, int64_t count,
                                ca_array *result) {
  CA_SCOPED_ARRAY(sorted);
  CA_SCOPED_ARRAY(neighbours);
  CA_SCOPED_ARRAY(fractions);
  CA_TRY(upload_positions(rows, levels, count, &neighbours, &fractions));
  CA_TRY(ca_sort(rows, 1, false, &sorted));
  ca_array by_rank = ca_view_move_axis(&sorted, 1, 0);
  CA_TRY(ca_take(&by_rank, &neighbours, 0, &neighbours));
  return between((ca_array[]){ca_view_select(&neighbours, 0, 0), ca_view_select(&neighbours, 0, 1),
                              column_of(&sorted, sorted.shape.dims[1] - 1), fractions},
                 result);
}

// A matrix with the elements of `axes` along its rows.
static ca_status as_rows(const ca_array *array, unsigned axes, ca_array *rows) {
  int order[CA_MOST_AXES], placed = 0;
  ca_shape shape = {2, {1, 1}};
  for (unsigned reduced = 0; reduced < 2; reduced++)
    for (int axis = 0; axis < array->shape.ndim; axis++) {
      if ((axes >> axis & 1) != reduced) continue;
      order[placed++] = axis;
      shape.dims[reduced] *= array->shape.dims[axis];
    }
  ca_array moved = ca_view_permute(array, order);
  return ca_reshape(&moved, &shape, rows);
}

ca_status ca_quantiles(const ca_array *array, unsigned axes, const double *levels, int64_t count,
                       ca_array *result) {
  for (int64_t q = 0; q < count; q++)
    if (!(levels[q] >= 0 && levels[q] <= 1))
      return CA_FAIL(ca_array_runtime(array), CA_BAD_INPUT, "q must be from 0 to 1, not %g",
                     levels[q]);
  CA_SCOPED_ARRAY(rows);
  CA_TRY(as_rows(array, axes, &rows));
  if (count == 0 || ca_array_size(array) == 0) {
    ca_scalar nan = ca_real_scalar(NAN);
    ca_shape shape = {2, {count, rows.shape.dims[0]}};
    return ca_fill(ca_array_device(array), result_dtype(array), &shape, &nan, result);
  }
  return count <= MOST_SEARCHES ? few_quantiles(&rows, levels, (int)count, result)
                                : many_quantiles(&rows, levels, count, result);
}
