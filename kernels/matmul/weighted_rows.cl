// A vector times a matrix, on a CPU. A work-item adds up a span of the columns over a band of the
// rows, several rows at a time. Each band gives a row of results. Without a vector, weights are 1.
#include "matmul/common.cl"

#define ROWS 8

// Unrolled, each row has a load of its own, whose stride a core can follow.
INLINE void add_rows(global const store_element_t *rows, global const store_element_t *vector,
                     index_t k, uint count, size_t results, uint vectors, store_t *sums) {
  store_t weights[ROWS];
  UNROLL for (uint r = 0; r < count; r++) weights[r] = store_fn(splat)(vector ? vector[k + r] : 1);
  rows += k * results;
  NO_UNROLL for (uint v = 0; v < vectors; v++, rows += LANES) {
    store_t sum = store_fn(splat)(0);
    UNROLL for (uint r = 0; r < count; r++) {
      sum = multiply_add(weights[r], store_fn(read)(rows + r * results, false), sum);
    }
    sums[v] += sum;
  }
}

KERNEL matmul_weighted_rows(global const store_element_t *matrix,
                            global const store_element_t *vector, index_t results, index_t depth,
                            axis_t spans, index_t band_rows, HOLES) {
  index_t band = GROUP_ID, span = axis_stride(spans), at = axis_peel(&band, spans) * span;
  index_t k = band * band_rows, end = min(k + band_rows, depth);
  uint vectors = (min(span, results - at) + LANES - 1) / LANES;
  store_t sums[${longest_span} / LANES];
  for (uint v = 0; v < vectors; v++) sums[v] = store_fn(splat)(0);
  for (; k + ROWS <= end; k += ROWS) add_rows(matrix + at, vector, k, ROWS, results, vectors, sums);
  for (; k < end; k++) add_rows(matrix + at, vector, k, 1, results, vectors, sums);
  NO_UNROLL for (uint v = 0; v < vectors; v++, at += LANES)
      store(band * results + at, sums[v], results - at);
}
