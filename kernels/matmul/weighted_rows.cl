// A vector times a matrix, on a CPU. A work-item adds up long pieces of rows, several at a time.
#include "matmul/common.cl"

#define ROWS 8

INLINE void add_rows(global const store_element_t *rows, global const store_element_t *weights,
                     uint count, index_t results, uint vectors, store_t *sums) {
  for (uint v = 0; v < vectors; v++, rows += LANES) {
    store_t sum = sums[v];
    for (uint r = 0; r < count; r++) {
      store_t lanes = store_fn(read)(rows + r * results, false);
      sum = multiply_add(store_fn(splat)(weights[r]), lanes, sum);
    }
    sums[v] = sum;
  }
}

KERNEL matmul_weighted_rows(global const store_element_t *matrix,
                            global const store_element_t *vector, index_t results, index_t depth,
                            index_t span, HOLES) {
  index_t at = GROUP_ID * span, k = 0;
  uint vectors = (min(span, results - at) + LANES - 1) / LANES;
  store_t sums[${longest_span} / LANES];
  for (uint v = 0; v < vectors; v++) sums[v] = store_fn(splat)(0);
  for (; k + ROWS <= depth; k += ROWS)
    add_rows(matrix + k * results + at, vector + k, ROWS, results, vectors, sums);
  add_rows(matrix + k * results + at, vector + k, depth - k, results, vectors, sums);
  NO_UNROLL for (uint v = 0; v < vectors; v++, at += LANES) store(at, sums[v], results - at);
}
