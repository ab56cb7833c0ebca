// A matrix times a vector, on a CPU. Each read of the vector serves several rows.
#include "matmul/common.cl"

#define ROWS 4
#define EACH_ROW UNROLL for (uint r = 0; r < ROWS; r++)

INLINE store_element_t add_lanes(store_t lanes) {
  store_element_t elements[LANES];
  store_fn(unpack)(lanes, elements);
  UNROLL for (uint step = LANES / 2; step > 0; step /= 2) {
    UNROLL for (uint lane = 0; lane < step; lane++) elements[lane] += elements[lane + step];
  }
  return elements[0];
}

// Rows past the end repeat the last.
INLINE void dot_rows(global const store_element_t *matrix, global const store_element_t *vector,
                     index_t row, index_t results, index_t depth, store_element_t *dots) {
  global const store_element_t *rows[ROWS];
  store_t sums[ROWS];
  EACH_ROW rows[r] = matrix + min(row + r, results - 1) * depth;
  EACH_ROW sums[r] = store_fn(splat)(0);
  index_t k = 0;
  for (; k + LANES < depth; k += LANES) {
    store_t right = store_fn(read)(vector + k, false);
    EACH_ROW sums[r] = multiply_add(store_fn(read)(rows[r] + k, false), right, sums[r]);
  }
  store_t right = store_fn(read)(vector + k, false);
  EACH_ROW {
    store_t last = multiply_add(store_fn(read)(rows[r] + k, false), right, sums[r]);
    dots[r] = add_lanes(store_fn(first_lanes)(depth - k, last, sums[r]));
  }
}

KERNEL matmul_row_dots(global const store_element_t *matrix, global const store_element_t *vector,
                       index_t results, index_t depth, index_t span, HOLES) {
  index_t at = GROUP_ID * span;
  for (index_t end = min(at + span, results); at < end; at += LANES) {
    store_element_t dots[LANES];
    NO_UNROLL for (uint r = 0; r < LANES; r += ROWS) {
      dot_rows(matrix, vector, at + r, results, depth, dots + r);
    }
    store(at, store_fn(pack)(dots), results - at);
  }
}
