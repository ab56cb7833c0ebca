// Between the `length` points of a long halved transform and the bins of the real one, in either
// direction. Points k and length - k go together. From its limit on, a row loads as zeros or is not
// stored.
#include "fft/roots.cl"

#define BACK ${back}
#define LANES load_LANES
#if LANES == 1
#define mirrored(point) (point)
#else
#define mirrored(point) POINT(point.re.sFEDCBA9876543210, point.im.sFEDCBA9876543210)
#endif

typedef struct {
  index_t load_start, load_limit, store_start, store_limit;
} row_t;

INLINE point_t load_points(row_t row, index_t at, HOLES) {
  if (at >= row.load_limit) return zero_point();
  point_t points = load(row.load_start + at);
  index_t given = row.load_limit - at;
  return given < LANES ? load_fn(first_lanes)(given, points, zero_point()) : points;
}

INLINE void store_points(row_t row, index_t at, point_t points, index_t count, HOLES) {
  if (at < row.store_limit) store(row.store_start + at, points, min(row.store_limit - at, count));
}

// The lanes from k on, of which only the first counts if k is 0.
INLINE void tangle_lanes(row_t row, index_t k, index_t length, point_t roots, pair_t gain, HOLES) {
  const index_t mirror = k ? length - k - (LANES - 1) : length, count = k ? LANES : 1;
  point_t low = load_points(row, k, PASS_HOLES);
  point_t high = load_points(row, k || BACK ? mirror : 0, PASS_HOLES);
  if (k) high = mirrored(high);
  if (BACK)
    tangle(&low, &high, times_minus_i(roots), k == 0);
  else
    untangle(&low, &high, times_minus_i(roots));
  if (k) high = mirrored(high);
  store_points(row, mirror, scaled(high, gain), count, PASS_HOLES);
  store_points(row, k, scaled(low, gain), count, PASS_HOLES);
}

// A row's last piece takes what is left, and its last lanes go over some points again.
KERNEL fft_tangle(axis_t pieces, index_t length, index_t load_slab, index_t load_limit,
                  index_t store_slab, pair_t gain, global const pair_t *restrict long_roots,
                  uint fine_bits, HOLES) {
  index_t number = GROUP_ID, piece = axis_peel(&number, pieces);
  const row_t row = {number * load_slab, load_limit, number * store_slab, store_slab};
  const index_t first = piece * axis_stride(pieces), last = length / 2 + 1 - LANES;
  const index_t end =
      piece + 1 < axis_length(pieces) ? first + axis_stride(pieces) : length / 2 + LANES;
  const point_t steps = point_fn(read)(long_roots, true);
  NO_UNROLL for (index_t at = first + LOCAL_ID * LANES; at < end; at += GROUP * LANES) {
    index_t k = at ? min(at - (LANES - 1), last) : 0;
    point_t roots = spread(long_root(long_roots, fine_bits, k));
    tangle_lanes(row, k, length, LANES == 1 ? roots : times(roots, steps), gain, PASS_HOLES);
  }
}
