// Products of real matrices on a GPU. A group makes one tile of the result, from slices of both
// factors that pass through local memory. Each work-item holds squares of 4 by 4 sums.
#define TILE_ROWS ${tile_rows}
#define TILE_COLUMNS ${tile_columns}
#define SLICE ${slice}
#define SQUARES_DOWN ${squares_down}
#define SQUARES_ACROSS ${squares_across}
#define ITEMS_DOWN (TILE_ROWS / 4 / SQUARES_DOWN)
#define ITEMS_ACROSS (TILE_COLUMNS / 4 / SQUARES_ACROSS)
// A warp covers a block rather than a row, so that it reads fewer words of local memory.
#define ABREAST (ITEMS_ACROSS < 8 ? ITEMS_ACROSS : 8)
#define SUMS (4 * SQUARES_DOWN * SQUARES_ACROSS)

// Elements in one load: 4 where a factor's rows are aligned, or else 1.
#define A_WIDTH ${a_width}
#define B_WIDTH ${b_width}
#define A_LOADS ((TILE_ROWS * SLICE / A_WIDTH + GROUP - 1) / GROUP)
#define B_LOADS ((TILE_COLUMNS * SLICE / B_WIDTH + GROUP - 1) / GROUP)
// Neighbouring work-items load along the rows of a part of `height` by `length` elements.
#define EACH_LOAD(loads, height, length, width)                                                    \
  UNROLL for (uint turn = 0; turn < (loads);                                                       \
              turn++) for (uint down = (turn * GROUP + LOCAL_ID) / ((length) / (width)),           \
                           along = (turn * GROUP + LOCAL_ID) % ((length) / (width)) * (width),     \
                           once = (turn + 1) * GROUP * (width) <= (height) * (length) ||           \
                                  down < (height);                                                 \
                           once; once = 0)
#define EACH_A_LOAD EACH_LOAD(A_LOADS, TILE_ROWS, SLICE, A_WIDTH)
#define EACH_B_LOAD EACH_LOAD(B_LOADS, SLICE, TILE_COLUMNS, B_WIDTH)

typedef four_element_t real_t;

// The slice of `a` is transposed, and a gap after each row spreads that over the banks.
typedef struct {
  four_t a[SLICE][TILE_ROWS / 4 + 1], b[SLICE][TILE_COLUMNS / 4];
} slices_t;

typedef struct {
  four_t a[A_LOADS], b[B_LOADS];
} loaded_t;

// The factors from the tile's first row and column, and how much of them lies from there on.
typedef struct {
  global const real_t *a, *b;
  index_t rows_left, columns_left, depth, columns;
} factors_t;

INLINE four_t load_run(global const real_t *at, uint width, bool exists) {
  return !exists ? (four_t)(0) : width == 4 ? *(global const four_t *)at : (four_t)(*at);
}

// Rows and columns past the end repeat the last ones. The depth past `end` is zeros.
INLINE void load_slices(factors_t from, index_t k, index_t end, loaded_t *loaded) {
  EACH_A_LOAD {
    index_t row = min((index_t)down, from.rows_left - 1);
    loaded->a[turn] = load_run(from.a + (row * from.depth + along) + k, A_WIDTH, k + along < end);
  }
  EACH_B_LOAD {
    index_t column = min((index_t)along, from.columns_left - B_WIDTH);
    loaded->b[turn] =
        load_run(from.b + ((k + down) * from.columns + column), B_WIDTH, k + down < end);
  }
}

INLINE void share_slices(const loaded_t *loaded, local slices_t *slices) {
  EACH_A_LOAD {
    real_t run[4];
    four_fn(unpack)(loaded->a[turn], run);
    UNROLL for (uint i = 0; i < A_WIDTH; i++)((local real_t *)slices->a[along + i])[down] = run[i];
  }
  EACH_B_LOAD {
    if (B_WIDTH == 4)
      slices->b[down][along / 4] = loaded->b[turn];
    else
      ((local real_t *)slices->b[down])[along] = loaded->b[turn].x;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void multiply_slices(local const slices_t *slices, uint down, uint across, four_t *sums) {
  UNROLL for (uint k = 0; k < SLICE; k++) {
    real_t left[4 * SQUARES_DOWN];
    UNROLL for (uint s = 0; s < SQUARES_DOWN; s++)
        four_fn(unpack)(slices->a[k][down + s * ITEMS_DOWN], left + 4 * s);
    UNROLL for (uint s = 0; s < SQUARES_ACROSS; s++) {
      four_t right = slices->b[k][across + s * ITEMS_ACROSS];
      UNROLL for (uint r = 0; r < 4 * SQUARES_DOWN; r++) sums[r * SQUARES_ACROSS + s] =
          fma((four_t)(left[r]), right, sums[r * SQUARES_ACROSS + s]);
    }
  }
}

#define STORE_AT(down_at, at, value)                                                               \
  if ((down_at) < rows && (at) < columns)                                                          \
  store((result * rows + (down_at)) * columns + (at), value, store_LANES)

// The depth is cut into pieces, each with a result of its own: {batch, pieces, rows, columns}.
KERNEL matmul_tiled(global const real_t *restrict a, global const real_t *restrict b,
                    index_t a_step, index_t b_step, index_t rows, index_t depth, index_t columns,
                    axis_t pieces, axis_t tiles_down, axis_t tiles_across, HOLES) {
  local union {
    slices_t slices[2];
    four_t band[ITEMS_DOWN * TILE_COLUMNS / 4];
  } shared;
  index_t result = GROUP_ID, column = axis_peel(&result, tiles_across) * TILE_COLUMNS;
  index_t row = axis_peel(&result, tiles_down) * TILE_ROWS, matrix = result;
  index_t k = axis_peel(&matrix, pieces) * axis_stride(pieces);
  const index_t end = min(k + axis_stride(pieces), depth);
  const factors_t from = {a + matrix * a_step + row * depth,
                          b + matrix * b_step + column,
                          rows - row,
                          columns - column,
                          depth,
                          columns};
  const uint down = LOCAL_ID / ABREAST % ITEMS_DOWN;
  const uint across = LOCAL_ID / (ABREAST * ITEMS_DOWN) * ABREAST + LOCAL_ID % ABREAST;

  // The next slices are on their way while these are multiplied.
  four_t sums[SUMS], kept[SUMS];
  UNROLL for (uint s = 0; s < SUMS; s++) sums[s] = 0;
  loaded_t loaded;
  load_slices(from, k, end, &loaded);
  NO_UNROLL for (uint side = 0; k < end; side ^= 1) {
    share_slices(&loaded, shared.slices + side);
    k += SLICE;
    load_slices(from, k, end, &loaded);
    multiply_slices(shared.slices + side, down, across, sums);
  }

  // The copy lets one instance of the fused store serve them all, with the sums in registers.
  UNROLL for (uint s = 0; s < SUMS; s++) kept[s] = sums[s];
  NO_UNROLL for (uint r = 0; r < 4 * SQUARES_DOWN; r++) {
    const index_t top = row + r / 4 * ITEMS_DOWN * 4 + r % 4;
#if store_LANES == 4
    NO_UNROLL for (uint s = 0; s < SQUARES_ACROSS; s++) STORE_AT(
        top + down * 4, column + (across + s * ITEMS_ACROSS) * 4, kept[r * SQUARES_ACROSS + s]);
#else
    // Rows that are not aligned are stored an element at a time, which is fast only in order.
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (uint s = 0; s < SQUARES_ACROSS; s++)
        shared.band[down * (TILE_COLUMNS / 4) + across + s * ITEMS_ACROSS] =
        kept[r * SQUARES_ACROSS + s];
    barrier(CLK_LOCAL_MEM_FENCE);
    NO_UNROLL for (uint at = LOCAL_ID; at < ITEMS_DOWN * TILE_COLUMNS; at += GROUP) STORE_AT(
        top + at / TILE_COLUMNS * 4, column + at % TILE_COLUMNS, ((local real_t *)shared.band)[at]);
#endif
  }
}
