// A pass shaped for CPUs. Each lane is a transform of its own, so butterflies need no shuffles, and
// one program serves every length. The points move between two halves of local memory.
#include "fft/pass.cl"

#define LANES 16
#define CAPACITY ${capacity}
#define MOST_PRIME ${most_prime}

#include "fft/sweeps.cl"
#include "fft/tiles.cl"

// Fills `length` elements from `count` transforms. Spare lanes hold anything.
INLINE void load_block(local load_t *to, uint length, line_t line, index_t pitch, uint count,
                       HOLES) {
  const load_t zero = load_fn(splat)((load_element_t)(0));
#if LOADS_COLUMNS
  NO_UNROLL for (index_t j = 0, at = 0; j < length; j++, at += line.step) {
    load_t lanes = at < line.room ? load(line.start + at) : zero;
    index_t given = min(line.room - at, (index_t)count);
    to[j] = given < LANES ? load_fn(first_lanes)(given, lanes, zero) : lanes;
  }
#else
  uint given = min(line.room, (index_t)length), j = 0;
  NO_UNROLL for (; j < given; j += LANES) {
    load_t tile[LANES];
    NO_UNROLL for (uint row = 0; row < LANES; row++) tile[row] =
        row < count ? load(line.start + row * pitch + j) : zero;
    TILE_TO_BLOCK(tile, to + j);
  }
  NO_UNROLL for (j = given; j < length; j++) to[j] = zero;
#endif
}

INLINE point_t long_roots_of(const index_t *frequencies, uint j, global const pair_t *roots,
                             uint fine_bits) {
  pair_t lanes[LANES];
  NO_UNROLL for (uint lane = 0; lane < LANES; lane++) lanes[lane] =
      long_root(roots, fine_bits, frequencies[lane] * j);
  return point_fn(pack)(lanes);
}

// Looking a root up for each lane is slow, so most are products of two that were looked up.
INLINE void turn_points(local point_t *points, uint length, const index_t *frequencies,
                        global const pair_t *roots, uint fine_bits) {
  const uint leap = length > 512 ? 32 : length > 128 ? 16 : 8;
  point_t steps[32];
  NO_UNROLL for (uint j = 0; j < min(leap, length); j++) steps[j] =
      long_roots_of(frequencies, j, roots, fine_bits);
  NO_UNROLL for (uint first = 0; first < length; first += leap) {
    point_t root = long_roots_of(frequencies, first, roots, fine_bits);
    NO_UNROLL for (uint j = first; j < min(first + leap, length); j++) points[j] =
        times(points[j], times(root, steps[j - first]));
  }
}

// Between the `length` points of a halved transform and the length + 1 bins of the real one.
INLINE void untangle_points(local point_t *points, uint length, global const pair_t *half_roots,
                            bool back) {
  if (!back) points[length] = points[0];
  NO_UNROLL for (uint k = 0; k <= length / 2; k++) {
    point_t low = points[k], high = points[length - k];
    if (back)
      tangle(&low, &high, half_roots[k], k == 0);
    else
      untangle(&low, &high, half_roots[k]);
    points[length - k] = high;
    points[k] = low;
  }
}

INLINE void conjugate_points(local point_t *points, uint length) {
  NO_UNROLL for (uint j = 0; j < length; j++) points[j].im = -points[j].im;
}

#if FILTERS
INLINE void filter_block(local point_t *bins, uint length, line_t line, uint count, pair_t gain,
                         HOLES) {
#if STORES_COLUMNS
  NO_UNROLL for (uint k = 0; k < length; k++) bins[k] =
      filter(line.start + k * line.step, scaled(bins[k], gain));
#else
  NO_UNROLL for (uint k = 0; k < length; k += LANES) {
    point_t tile[LANES];
    BLOCK_TO_TILE(bins + k, tile);
    NO_UNROLL for (uint row = 0; row < count; row++) tile[row] =
        filter(line.start + row * length + k, scaled(tile[row], gain));
    TILE_TO_BLOCK(tile, bins + k);
  }
#endif
}
#endif

#if SUMS
INLINE void add_block(local const point_t *bins, local part_t *totals, line_t line, uint count,
                      pair_t gain, HOLES) {
  NO_UNROLL for (uint k = 0; k < line.room; k += LANES) {
    point_t tile[LANES];
    part_t sum = 0;
    BLOCK_TO_TILE(bins + k, tile);
    NO_UNROLL for (uint row = 0; row < count; row++) sum +=
        term(line.start + row * line.room + k, scaled(tile[row], gain));
    totals[k / LANES] += sum;
  }
}
#else
#if store_KIND == KIND_COMPLEX
#define FINISHED(element) scaled(element, gain)
#else
#define FINISHED(element) ((element) * (j % 2 ? gain.y : gain.x))
#endif

INLINE void store_block(local const store_t *from, uint length, line_t line, index_t pitch,
                        uint count, pair_t gain, HOLES) {
#if STORES_COLUMNS
  NO_UNROLL for (index_t j = 0, at = 0; j < length && at < line.room; j++, at += line.step)
      store(line.start + at, FINISHED(from[j]), min(line.room - at, (index_t)count));
#else
#if store_KIND == KIND_REAL
  part_t gains;
  gains.even = gain.x;
  gains.odd = gain.y;
#undef FINISHED
#define FINISHED(element) ((element)*gains)
#endif
  NO_UNROLL for (uint j = 0; j < line.room; j += LANES) {
    store_t tile[LANES];
    BLOCK_TO_TILE(from + j, tile);
    NO_UNROLL for (uint row = 0; row < count; row++)
        store(line.start + row * pitch + j, FINISHED(tile[row]), line.room - j);
  }
#endif
}
#endif

KERNEL fft_lanes(PASS_PARAMETERS, uint length, uint4 radices, HOLES) {
  // Each half has room for a last bin and a whole tile. Its odd size spreads both over the cache.
  local point_t memory[2 * (CAPACITY + LANES + 1)];
  const uint bins = length + HALVED;
  index_t end, first = find_piece(pieces, run, &end);
#if SUMS
  local part_t totals[CAPACITY / LANES + 1];
  for (uint k = 0; k < bins; k += LANES) totals[k / LANES] = 0;
#endif
  NO_UNROLL for (; first < end; first += LANES) {
    // Load.
    const uint count = min(end - first, (index_t)LANES);
    local point_t *points = memory, *spare = memory + length + LANES + 1;
    load_block((local load_t *)points, load_KIND == KIND_REAL ? 2 * length : bins,
               line_of(first, load_side, load_limit, LOADS_COLUMNS), axis_stride(load_side), count,
               PASS_HOLES);
    if (FROM_HALF_SPECTRUM) untangle_points(points, length, half_roots, true);
    if (!HALVED && load_sign < 0) conjugate_points(points, length);
#if TURNS
    index_t frequencies[LANES];
    NO_UNROLL for (uint lane = 0; lane < LANES; lane++) frequencies[lane] =
        earlier_frequency(first + lane, inner, done);
    turn_points(points, length, frequencies, long_roots, fine_bits);
#endif

    // Transform, and for a filter, transform back. The loop keeps the butterflies to one copy.
    NO_UNROLL for (uint way = 0; way <= FILTERS; way++) {
      transform_points(&points, &spare, length, radices, twiddles);
      if (way > 0) break;
      if (HALVED && load_KIND == KIND_REAL) untangle_points(points, length, half_roots, false);
#if FILTERS
      filter_block(points, bins, spectrum_line(first, store_side, bins), count, filter_gain,
                   PASS_HOLES);
      if (HALVED) untangle_points(points, length, half_roots, true);
      if (!HALVED && load_sign > 0) conjugate_points(points, length);
#endif
    }

    // Store.
    line_t line = line_of(first, store_side, store_limit, STORES_COLUMNS);
#if SUMS
    add_block(points, totals, line, count, gain, PASS_HOLES);
#else
    store_block((local const store_t *)points, store_KIND == KIND_REAL ? 2 * length : bins, line,
                axis_stride(store_side), count, gain, PASS_HOLES);
#endif
  }
#if SUMS
  NO_UNROLL for (uint k = 0; k < bins; k += LANES)
      store(GROUP_ID * bins + k, totals[k / LANES], bins - k);
#endif
}
