// A matrix times a vector, on a CPU. Each read of the vector serves several rows.
#include "matmul/common.cl"

// The lanes that a row takes: fewer than all if it fits in them, so that rows share a vector.
#define WIDTH ${width}
#define SHARING (LANES / WIDTH)
#define VECTORS (WIDTH < 4 ? WIDTH : 4)
#define EACH_VECTOR UNROLL for (uint v = 0; v < VECTORS; v++)

// Adds up each run of `count` neighbouring lanes, in as many vectors.
INLINE store_t add_runs(store_t *vectors, uint count) {
  UNROLL for (uint left = count / 2; left > 0; left /= 2) {
    UNROLL for (uint v = 0; v < left; v++) vectors[v] =
        store_fn(evens)(vectors[2 * v], vectors[2 * v + 1]) +
        store_fn(odds)(vectors[2 * v], vectors[2 * v + 1]);
  }
  return vectors[0];
}

INLINE store_t read_rows(global const store_element_t *first, index_t pitch) {
  store_element_t elements[LANES];
  UNROLL for (uint row = 0; row < SHARING; row++) {
    UNROLL for (uint k = 0; k < WIDTH; k++) elements[row * WIDTH + k] = (first + row * pitch)[k];
  }
  return SHARING == 1 ? store_fn(read)(first, false) : store_fn(pack)(elements);
}

// Gives partial sums of the rows from `row` on, in order. Rows past the end hold anything.
INLINE store_t dot_rows(global const store_element_t *matrix, global const store_element_t *vector,
                        index_t row, index_t results, index_t depth) {
  global const store_element_t *rows[VECTORS];
  store_t sums[VECTORS];
  EACH_VECTOR rows[v] = matrix + min(row + v * SHARING, results - 1) * depth;
  EACH_VECTOR sums[v] = store_fn(splat)(0);
  index_t k = 0;
  NO_UNROLL for (; SHARING == 1 && k + LANES < depth; k += LANES) {
    store_t right = store_fn(read)(vector + k, false);
    EACH_VECTOR sums[v] = multiply_add(store_fn(read)(rows[v] + k, false), right, sums[v]);
  }
  store_t right = read_rows(vector + k, 0), places = store_fn(lane_numbers)();
  places -= floor(places / WIDTH) * WIDTH;
  EACH_VECTOR {
    PREFETCH((size_t)rows[v] + 2048);
    store_t last = multiply_add(read_rows(rows[v] + k, depth), right, sums[v]);
    sums[v] = places < (store_element_t)(depth - k) ? last : sums[v];
  }
  return add_runs(sums, VECTORS);
}

KERNEL matmul_row_dots(global const store_element_t *matrix, global const store_element_t *vector,
                       index_t results, index_t depth, index_t span, HOLES) {
  index_t at = GROUP_ID * span;
  for (index_t end = min(at + span, results); at < end; at += LANES) {
    store_t parts[WIDTH / VECTORS];
    NO_UNROLL for (uint part = 0; part < WIDTH / VECTORS; part++) parts[part] =
        dot_rows(matrix, vector, at + part * VECTORS * SHARING, results, depth);
    store(at, add_runs(parts, WIDTH / VECTORS), results - at);
  }
}
