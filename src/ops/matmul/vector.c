// A stored matrix of reals and a vector, on a CPU, where a fused reduction takes 2 to 4 times as
// long.
#include "fuse/evaluate.h"
#include "fuse/hole.h"
#include "ops/matmul/engines.h"

enum {
  LEAST_ROWS = 64,      // that are dotted; a reduction can share fewer among cores by their depth
  LEAST_COLUMNS = 4,    // that are weighted; fewer leave too many lanes idle
  LEAST_WEIGHTS = 8,    // fewer are added faster in registers
  LEAST_WORK = 1 << 16, // elements; fewer are done before another core wakes
  GROUPS_FOR_EACH_CORE = 8,
  LONGEST_SPAN = 4096, // a span's sums stay in the first cache
  SHORTEST_SPAN = 256, // narrower ones would have cores fetch each other's lines
  LONGEST_BAND = 8192, // bounds the rounding error
};

// The matrix with the summed axis last, and the vector.
static void arrange(const ca_array *a, const ca_array *b, ca_array *matrix, ca_array *vector) {
  bool vector_is_first = a->shape.dims[0] * a->shape.dims[1] == 1;
  *matrix = vector_is_first ? ca_view_move_axis(b, 1, 2) : *a;
  *vector = vector_is_first ? *a : *b;
}

static bool is_one_transposed(const ca_array *matrix) {
  ca_array transposed = ca_view_move_axis(matrix, 1, 2);
  return matrix->shape.dims[0] == 1 && ca_view_is_contiguous(&transposed);
}

bool ca_suits_vector_product(const ca_array *a, const ca_array *b, const ca_product *product) {
  int64_t results = product->rows * product->columns;
  if (!ca_array_device(a)->profile.cpu_shaped || ca_dtype_kind(a->dtype) != CA_REAL ||
      product->batch > 1 || ca_min(product->rows, product->columns) > 1 ||
      results * product->depth < LEAST_WORK)
    return false;
  ca_array matrix, vector;
  arrange(a, b, &matrix, &vector);
  if (ca_storage_is_pending(matrix.storage) || matrix.offset != 0) return false;
  if (is_one_transposed(&matrix))
    return results >= LEAST_COLUMNS && product->depth >= LEAST_WEIGHTS;
  return ca_view_is_contiguous(&matrix) && results >= LEAST_ROWS && product->depth > 1;
}

// Both are whole. `vector` is NULL for a sum of the rows.
typedef struct factors {
  const ca_array *matrix, *vector;
  int64_t results, depth;
} factors;

static void begin(ca_kernel *kernel, const char *template, factors given) {
  ca_kernel_begin(kernel, ca_array_device(given.matrix), template, 1);
  ca_kernel_buffer(kernel, ca_array_buffer(given.matrix));
  ca_kernel_buffer(kernel, given.vector ? ca_array_buffer(given.vector) : NULL);
  ca_kernel_index(kernel, given.results);
  ca_kernel_index(kernel, given.depth);
  ca_kernel_reach(kernel, ca_array_size(given.matrix));
}

static ca_status dot_rows(factors given, ca_fused_hole store) {
  int64_t groups = ca_array_device(given.matrix)->profile.compute_units * GROUPS_FOR_EACH_CORE;
  int64_t share = ca_max(ca_divide_up(given.results, groups), LEAST_WORK / given.depth);
  int64_t span = ca_round_up(share, store.lanes);
  ca_kernel kernel;
  begin(&kernel, "matmul/row_dots.cl", given);
  ca_kernel_fill_number(&kernel, "width", ca_min(ca_power_of_two_up(given.depth), store.lanes));
  ca_kernel_index(&kernel, span);
  return ca_launch_fused(&kernel, ca_divide_up(given.results, span), &store, 1);
}

static ca_status weigh_bands(factors given, int64_t band_rows, ca_fused_hole store) {
  int64_t units = ca_array_device(given.matrix)->profile.compute_units;
  int64_t wanted = ca_round_up(ca_divide_up(given.results, LONGEST_SPAN), units);
  int64_t span =
      ca_round_up(ca_max(ca_divide_up(given.results, wanted), SHORTEST_SPAN), store.lanes);
  int64_t spans = ca_divide_up(given.results, span);
  ca_kernel kernel;
  begin(&kernel, "matmul/weighted_rows.cl", given);
  ca_kernel_fill_number(&kernel, "longest_span", LONGEST_SPAN);
  ca_kernel_axis(&kernel, spans, span);
  ca_kernel_index(&kernel, band_rows);
  return ca_launch_fused(&kernel, spans * ca_divide_up(given.depth, band_rows), &store, 1);
}

static ca_status weigh_rows(factors given, ca_fused_hole store) {
  if (given.depth <= LONGEST_BAND) return weigh_bands(given, given.depth, store);
  ca_device *device = ca_array_device(given.matrix);
  int64_t bands =
      ca_round_up(ca_divide_up(given.depth, LONGEST_BAND), device->profile.compute_units);
  int64_t band_rows = ca_divide_up(given.depth, bands);
  ca_shape shape = {2, {ca_divide_up(given.depth, band_rows), given.results}};
  CA_SCOPED_ARRAY(sums);
  CA_TRY(ca_array_new(device, store.dtype, &shape, &sums));
  CA_TRY(weigh_bands(given, band_rows, ca_write_hole("store", &sums, store.lanes, 0)));
  return weigh_rows((factors){&sums, NULL, given.results, shape.dims[0]}, store);
}

static ca_status run(const ca_node *node, const ca_sink *sink) {
  ca_array matrix, vector;
  arrange(ca_node_input(node, 0), ca_node_input(node, 1), &matrix, &vector);
  bool has_rows = !is_one_transposed(&matrix);
  if (!has_rows) matrix = ca_view_move_axis(&matrix, 1, 2);
  CA_SCOPED_ARRAY(whole_matrix);
  CA_SCOPED_ARRAY(whole_vector);
  CA_TRY(ca_evaluate_whole(&matrix, &whole_matrix));
  CA_TRY(ca_evaluate_whole(&vector, &whole_vector));
  int64_t depth = ca_array_size(&vector);
  factors given = {&whole_matrix, &whole_vector, ca_array_size(&matrix) / depth, depth};
  int lanes = ca_profile_lanes(&ca_array_device(&matrix)->profile);
  return (has_rows ? dot_rows : weigh_rows)(given, ca_store_hole("store", sink, lanes, CA_ALIGNED));
}

const ca_algorithm ca_vector_product = {.fuses_store = true, .run = run};
