// Matrix products. A block of the result, ROWS by VECTORS of lanes, stays in registers.
#include "matmul/common.cl"

#define ROWS ${rows}
#define VECTORS ${vectors}
#define EACH_ROW UNROLL for (uint r = 0; r < ROWS; r++)
#define EACH_VECTOR UNROLL for (uint v = 0; v < VECTORS; v++)

// Rows past the end repeat the last, and columns past it read on into the buffer's padding.
INLINE void multiply_block(global const store_element_t *a, global const store_element_t *b,
                           index_t rows_left, index_t depth, index_t b_row_step, store_t *sums) {
  global const store_element_t *a_rows[ROWS];
  EACH_ROW a_rows[r] = a + min((index_t)r, rows_left - 1) * depth;
  EACH_ROW EACH_VECTOR sums[r * VECTORS + v] = store_fn(splat)((store_element_t)(0));
  for (index_t k = 0; k < depth; k++, b += b_row_step) {
    store_t right[VECTORS];
    EACH_VECTOR right[v] = store_fn(read)(b + v * LANES, ${aligned});
    EACH_ROW {
      store_t left = store_fn(splat)(a_rows[r][k]);
      EACH_VECTOR sums[r * VECTORS + v] = multiply_add(left, right[v], sums[r * VECTORS + v]);
    }
  }
}

KERNEL matmul_blocked(global const store_element_t *a, global const store_element_t *b,
                      index_t a_step, index_t b_step, index_t rows, index_t depth, index_t columns,
                      index_t blocks, index_t rounds, index_t b_strip_step, index_t b_row_step,
                      axis_t down, axis_t across, HOLES) {
  index_t block = (GROUP_ID * GROUP + LOCAL_ID) * rounds;
  for (index_t end = min(block + rounds, blocks); block < end; block++) {
    // A CPU goes down a strip of `b` while that is in its cache. A GPU's neighbours read along it.
    index_t matrix = block, row, column;
    if (CPU_SHAPED) row = axis_peel(&matrix, down) * ROWS;
    column = axis_peel(&matrix, across) * VECTORS * LANES;
    if (!CPU_SHAPED) row = axis_peel(&matrix, down) * ROWS;

    store_t sums[ROWS * VECTORS], kept[ROWS * VECTORS];
    multiply_block(a + matrix * a_step + row * depth, b + matrix * b_step + column * b_strip_step,
                   rows - row, depth, b_row_step, sums);

    // The copy lets one instance of the fused store serve the block, with the sums in registers.
    EACH_ROW EACH_VECTOR kept[r * VECTORS + v] = sums[r * VECTORS + v];
    NO_UNROLL for (uint s = 0; s < ROWS * VECTORS; s++) {
      index_t down_at = row + s / VECTORS, at = column + s % VECTORS * LANES;
      if (down_at < rows && at < columns)
        store((matrix * rows + down_at) * columns + at, kept[s], columns - at);
    }
  }
}
