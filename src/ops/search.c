#include "ops/search.h"

ca_status ca_search_sorted(ca_search search, const ca_array *sorted, const ca_array *values,
                           ca_array *result) {
  static const ca_element_op ops[] = {
      [CA_SEARCH_LEFT] = {"search_left", "search/search.cl", .cost = 50},
      [CA_SEARCH_RIGHT] = {"search_right", "search/search.cl", .cost = 50},
      [CA_SEARCH_BINS] = {"bin_of", "search/search.cl", .cost = 20}};
  ca_device *device = ca_array_device(sorted);
  if (sorted->shape.ndim != 1)
    return CA_FAIL(device->runtime, CA_BAD_INPUT,
                   "the sorted array must be a vector, not of shape %s",
                   ca_shape_label(&sorted->shape).text);
  ca_dtype dtype = ca_dtype_promote(device, sorted->dtype, values->dtype);
  CA_SCOPED_ARRAY(table);
  CA_TRY(ca_cast(sorted, dtype, &table));
  if (!ca_view_is_contiguous(&table)) CA_TRY(ca_whole(&table, &table));
  ca_operand operands[] = {
      {.kind = CA_TABLE_OPERAND, .dtype = dtype, .array = &table},
      {.kind = CA_ARRAY_OPERAND, .dtype = dtype, .array = values},
      {.kind = CA_UNIFORM_OPERAND, .dtype = CA_INT64, .value.i64 = ca_array_size(&table)}};
  ca_element_call call = {&ops[search], dtype, CA_INT64, operands, CA_COUNT(operands)};
  return ca_node_elementwise(device, &call, &values->shape, result);
}
