// A stored matrix of reals and a vector, on a CPU, where a fused reduction takes 2 to 4 times as
// long.
#include "fuse/evaluate.h"
#include "fuse/hole.h"
#include "ops/matmul/engines.h"

enum { LEAST_SIDE = 256, LONGEST_SPAN = 4096 }; // a span's sums stay in the first cache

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
  if (!ca_array_device(a)->profile.cpu_shaped || ca_dtype_kind(a->dtype) != CA_REAL ||
      product->batch > 1 || ca_min(product->rows, product->columns) > 1 ||
      ca_min(product->rows * product->columns, product->depth) < LEAST_SIDE)
    return false;
  ca_array matrix, vector;
  arrange(a, b, &matrix, &vector);
  return !ca_storage_is_pending(matrix.storage) && matrix.offset == 0 &&
         (ca_view_is_contiguous(&matrix) || is_one_transposed(&matrix));
}

static ca_status launch(const ca_array *matrix, const ca_array *vector, bool has_rows,
                        const ca_sink *sink) {
  ca_device *device = ca_array_device(matrix);
  int lanes = ca_profile_lanes(&device->profile);
  int64_t depth = ca_array_size(vector), results = ca_array_size(matrix) / depth;
  int64_t units = device->profile.compute_units;
  int64_t items = ca_round_up(ca_divide_up(results, LONGEST_SPAN), units);
  int64_t span = ca_round_up(ca_divide_up(results, items), lanes);
  ca_kernel kernel;
  ca_kernel_begin(&kernel, device, has_rows ? "matmul/row_dots.cl" : "matmul/weighted_rows.cl", 1);
  ca_kernel_fill_number(&kernel, "longest_span", LONGEST_SPAN);
  ca_kernel_buffer(&kernel, ca_array_buffer(matrix));
  ca_kernel_buffer(&kernel, ca_array_buffer(vector));
  ca_kernel_index(&kernel, results);
  ca_kernel_index(&kernel, depth);
  ca_kernel_index(&kernel, span);
  ca_kernel_reach(&kernel, ca_array_size(matrix));
  ca_fused_hole hole = ca_store_hole("store", sink, lanes, CA_ALIGNED);
  return ca_launch_fused(&kernel, ca_divide_up(results, span), &hole, 1);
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
  return launch(&whole_matrix, &whole_vector, has_rows, sink);
}

const ca_algorithm ca_vector_product = {.fuses_store = true, .run = run};
