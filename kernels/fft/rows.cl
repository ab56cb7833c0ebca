// Moves 16 transforms between a block, which has a lane for each, and rows. Rows let memory be read
// and written in order, at the speed of a copy.

// Real and imaginary parts lie in planes of their own.
typedef struct {
  local real_t *re, *im;
  uint pitch;
} rows_t;

#if CLANG_VECTORS
typedef part_t __attribute__((aligned(sizeof(real_t)))) loose_t;
INLINE part_t get_lanes(local const real_t *at) { return *(local const loose_t *)at; }
INLINE void put_lanes(local real_t *at, part_t lanes) { *(local loose_t *)at = lanes; }
#else
INLINE part_t get_lanes(local const real_t *at) { return vload16(0, at); }
INLINE void put_lanes(local real_t *at, part_t lanes) { vstore16(lanes, 0, at); }
#endif

// Rows with no gaps between them can go through a hole as one.
INLINE rows_t rows_in(local point_t *memory, uint length, bool gapless) {
  uint pitch = gapless ? length : (length + LANES - 1) / LANES * LANES;
  rows_t rows = {(local real_t *)memory, (local real_t *)memory + LANES * (pitch + 1), pitch};
  return rows;
}

INLINE point_t get_points(rows_t rows, uint at) {
  return POINT(get_lanes(rows.re + at), get_lanes(rows.im + at));
}

INLINE void put_points(rows_t rows, uint at, point_t points) {
  put_lanes(rows.re + at, points.re);
  put_lanes(rows.im + at, points.im);
}

// Dealing the elements into evens and odds rotates their index by a bit. Four deals swap its
// halves.
OUT_OF_LINE void transpose(local const real_t *from, size_t from_pitch, local real_t *to,
                           size_t to_pitch) {
  part_t v[LANES];
  UNROLL for (int i = 0; i < LANES; i++) v[i] = get_lanes(from + i * from_pitch);
  UNROLL for (int deal = 0; deal < 4; deal++) {
    part_t dealt[LANES];
    UNROLL for (int i = 0; i < LANES / 2; i++) {
      dealt[i] = part_fn(evens)(v[2 * i], v[2 * i + 1]);
      dealt[i + LANES / 2] = part_fn(odds)(v[2 * i], v[2 * i + 1]);
    }
    UNROLL for (int i = 0; i < LANES; i++) v[i] = dealt[i];
  }
  UNROLL for (int i = 0; i < LANES; i++) put_lanes(to + i * to_pitch, v[i]);
}

// An element has one part or two.
INLINE void rows_to_block(rows_t rows, local point_t *block, uint length, uint parts) {
  NO_UNROLL for (uint j = 0; j < length; j += LANES) {
    local real_t *tile = (local real_t *)block + j * parts * LANES;
    transpose(rows.re + j, rows.pitch, tile, parts * LANES);
    if (parts == 2) transpose(rows.im + j, rows.pitch, tile + LANES, parts * LANES);
  }
}

// The last tile may spill into the next row, so it goes first.
INLINE void block_to_rows(local const point_t *block, rows_t rows, uint length, uint parts) {
  NO_UNROLL for (int j = (length - 1) / LANES * LANES; j >= 0; j -= LANES) {
    local const real_t *tile = (local const real_t *)block + j * parts * LANES;
    transpose(tile, parts * LANES, rows.re + j, rows.pitch);
    if (parts == 2) transpose(tile + LANES, parts * LANES, rows.im + j, rows.pitch);
  }
}

// Visits the first `length` elements of `count` rows, a vector at a time. `at` is its place in the
// rows, `i` in an array whose rows are `slab` apart, and `left` what remains of its run.
#define EACH_VECTOR(rows, count, length, slab, first)                                              \
  NO_UNROLL for (uint row = 0,                                                                     \
                 joined = (slab) == rows.pitch && (length) == rows.pitch ? count : 1;              \
                 row < count; row += joined)                                                       \
      NO_UNROLL for (index_t at = row * rows.pitch, i = (first) + row * (slab),                    \
                     left = joined * (length);                                                     \
                     left > 0; at += LANES, i += LANES, left -= min(left, (index_t)LANES))
