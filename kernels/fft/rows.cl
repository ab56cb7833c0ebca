// Moves 16 transforms between a block, which has a lane for each, and rows. Rows let memory be read
// and written in order, at the speed of a copy.

// An element has one part or two, side by side. The pitch counts elements.
typedef struct {
  local real_t *parts;
  uint pitch;
} rows_t;

// Rows with no gaps between them can go through a hole as one. But long rows whose starts are about
// a multiple of 128 elements apart would share too few sets of the cache.
INLINE rows_t rows_in(local point_t *memory, uint length, bool may_join) {
  bool gapless = may_join && (length < 128 || length % 128 >= LANES);
  uint pitch = gapless ? length : (length + LANES - (length % 128 != 0)) / LANES * LANES;
  rows_t rows = {(local real_t *)memory, pitch};
  return rows;
}

INLINE point_t get_points(rows_t rows, uint at) {
  part_t low = get_lanes(rows.parts + 2 * at), high = get_lanes(rows.parts + 2 * at + LANES);
  return POINT(part_fn(evens)(low, high), part_fn(odds)(low, high));
}

INLINE void put_points(rows_t rows, uint at, point_t points) {
  put_lanes(rows.parts + 2 * at, part_fn(zip_low)(points.re, points.im));
  put_lanes(rows.parts + 2 * at + LANES, part_fn(zip_high)(points.re, points.im));
}

OUT_OF_LINE void transpose(local const real_t *from, size_t from_pitch, local real_t *to,
                           size_t to_pitch) {
  part_t v[LANES];
  UNROLL for (int i = 0; i < LANES; i++) v[i] = get_lanes(from + i * from_pitch);
  transpose_vectors(v);
  UNROLL for (int i = 0; i < LANES; i++) put_lanes(to + i * to_pitch, v[i]);
}

INLINE void rows_to_block(rows_t rows, local point_t *block, uint length, uint parts) {
  NO_UNROLL for (uint j = 0; j < length * parts; j += LANES) {
    transpose(rows.parts + j, rows.pitch * parts, (local real_t *)block + j * LANES, LANES);
  }
}

// The last tile may spill into the next row, so it goes first.
INLINE void block_to_rows(local const point_t *block, rows_t rows, uint length, uint parts) {
  NO_UNROLL for (int j = (length * parts - 1) / LANES * LANES; j >= 0; j -= LANES) {
    transpose((local const real_t *)block + j * LANES, LANES, rows.parts + j, rows.pitch * parts);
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
