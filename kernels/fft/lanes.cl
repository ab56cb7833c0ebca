// A pass shaped for CPUs. Each lane is a transform of its own, so butterflies need no shuffles, and
// one program serves every length. The points move between two halves of local memory.
#include "fft/vectors.cl"

#include "fft/rows.cl"
#include "fft/sweeps.cl"

#define LOAD_PARTS (load_KIND == KIND_COMPLEX ? 2 : 1)
#define STORE_PARTS (store_KIND == KIND_COMPLEX ? 2 : 1)

// Fills `length` elements from `count` transforms.
INLINE void load_block(local point_t *block, local point_t *spare, uint length, line_t line,
                       index_t slab, uint count, HOLES) {
  const load_t zero = load_fn(splat)((load_element_t)(0));
  local load_t *to = (local load_t *)block;
#if LOADS_PAIRS
  NO_UNROLL for (index_t j = 0, at = 0; j < length; j++, at += line.step) {
    load_t low = load_across(line, at, 2 * count, PASS_HOLES);
    load_t high = load_across(line, at + LANES, max(2 * count, (uint)LANES) - LANES, PASS_HOLES);
    block[j] = POINT(part_fn(evens)(low, high), part_fn(odds)(low, high));
  }
#elif LOADS_COLUMNS
  NO_UNROLL for (index_t j = 0, at = 0; j < length; j++, at += line.step) to[j] =
      load_across(line, at, count, PASS_HOLES);
#else
  const uint given = min(line.room, (index_t)length);
  const rows_t rows = rows_in(spare, given, given == slab);
  EACH_VECTOR(rows, count, given, slab, line.start) {
#if load_KIND == KIND_COMPLEX
    put_points(rows, at, load(i));
#else
    put_lanes(rows.parts + at, load(i));
#endif
  }
  NO_UNROLL for (uint at = count * rows.pitch; at < LANES * rows.pitch; at += LANES / LOAD_PARTS) {
    put_lanes(rows.parts + at * LOAD_PARTS, 0);
  }
  rows_to_block(rows, block, given, LOAD_PARTS);
  NO_UNROLL for (uint j = given; j < length; j++) to[j] = zero;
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
OUT_OF_LINE void turn_points(local point_t *points, uint length, const index_t *frequencies,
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
      tangle(&low, &high, spread(half_roots[k]), k == 0);
    else
      untangle(&low, &high, spread(half_roots[k]));
    points[length - k] = high;
    points[k] = low;
  }
}

INLINE void conjugate_points(local point_t *points, uint length) {
  NO_UNROLL for (uint j = 0; j < length; j++) points[j].im = -points[j].im;
}

#if FILTERS
INLINE void filter_block(local point_t *bins, local point_t *spare, uint length, line_t line,
                         uint count, pair_t gain, HOLES) {
#if LOADS_COLUMNS
  NO_UNROLL for (uint k = 0; k < length; k++) bins[k] =
      filter(line.start + k * line.step, scaled(bins[k], gain));
#else
  const rows_t rows = rows_in(spare, length, false);
  block_to_rows(bins, rows, length, 2);
  EACH_VECTOR(rows, count, length, length, line.start)
  put_points(rows, at, filter(i, scaled(get_points(rows, at), gain)));
  rows_to_block(rows, bins, length, 2);
#endif
}
#endif

#if SUMS
INLINE void add_block(local const point_t *bins, local point_t *spare, local part_t *totals,
                      line_t line, uint count, pair_t gain, HOLES) {
  const rows_t rows = rows_in(spare, LANES, false);
  NO_UNROLL for (uint k = 0; k < line.room; k += LANES) {
    part_t sum = 0;
    block_to_rows(bins + k, rows, LANES, 2);
    NO_UNROLL for (uint row = 0; row < count; row++) sum +=
        term(line.start + row * line.room + k, scaled(get_points(rows, row * LANES), gain));
    totals[k / LANES] += sum;
  }
}
#elif STORES_PAIRS
INLINE void store_block(local point_t *block, local point_t *spare, uint length, line_t line,
                        index_t slab, uint count, pair_t gain, HOLES) {
  NO_UNROLL for (index_t j = 0, at = 0; j < length && at < line.room; j++, at += line.step) {
    point_t point = scaled(block[j], gain);
    index_t left = min(line.room - at, (index_t)2 * count);
    NO_UNROLL for (uint done = 0; done < left; done += LANES)
        store(line.start + at + done,
              done ? part_fn(zip_high)(point.re, point.im) : part_fn(zip_low)(point.re, point.im),
              left - done);
  }
}
#else
// Real samples come from an inverse, so the odd ones are imaginary parts with the wrong sign.
INLINE void store_block(local point_t *block, local point_t *spare, uint length, line_t line,
                        index_t slab, uint count, pair_t gain, HOLES) {
#if store_KIND == KIND_COMPLEX
#define FINISHED(element) scaled(element, gain)
#define FROM_ROWS get_points(rows, at)
#else
#define FINISHED(element) ((element)*gain.x)
#define FROM_ROWS get_lanes(rows.parts + at)
  conjugate_points(block, length / 2);
#endif
#if STORES_COLUMNS
  NO_UNROLL for (index_t j = 0, at = 0; j < length && at < line.room; j++, at += line.step) store(
      line.start + at, FINISHED(((local store_t *)block)[j]), min(line.room - at, (index_t)count));
#else
  const rows_t rows = rows_in(spare, line.room, true);
  block_to_rows(block, rows, line.room, STORE_PARTS);
  EACH_VECTOR(rows, count, line.room, slab, line.start) store(i, FINISHED(FROM_ROWS), left);
#endif
}
#endif

#define MAY_PACK (!HALVED && !FILTERS && !SUMS && !LOADS_COLUMNS && !STORES_COLUMNS)

INLINE line_t lengthened(line_t line, uint times) {
  line.room *= times;
  return line;
}

KERNEL fft_lanes(PASS_PARAMETERS, AHEAD_PARAMETERS, uint length, uint4 radices, uint rows_in_lane,
                 HOLES) {
  // Each half has room for a last bin and a whole tile. Its odd size spreads both over the cache.
  local point_t memory[2 * (CAPACITY + LANES + 1)];
  const uint bins = length + HALVED;
  index_t end, first = find_piece(pieces, run, &end);
#if SUMS
  local part_t totals[CAPACITY / LANES + 1];
  for (uint k = 0; k < bins; k += LANES) totals[k / LANES] = 0;
#endif
  ahead_t ahead =
      pace_ahead(LANES * rows_in_lane,
                 rows_in_lane * length * count_stages(radices) * (1 + FILTERS), PASS_AHEAD);
  NO_UNROLL for (uint packed; first < end; first += LANES * packed) {
    // Load. Packed rows move as one.
    packed = MAY_PACK && end - first >= LANES * rows_in_lane ? rows_in_lane : 1;
    const uint count = min(end - first, (index_t)LANES);
    local point_t *points = memory, *spare = memory + packed * length + LANES + 1;
    load_block(points, spare, HALVED && load_KIND == KIND_REAL ? 2 * length : packed * bins,
               lengthened(LOAD_LINE(first), packed), packed * axis_stride(load_side), count,
               PASS_HOLES);
    if (FROM_HALF_SPECTRUM) untangle_points(points, length, half_roots, true);
    if (!HALVED && load_sign < 0) conjugate_points(points, packed * length);
#if TURNS
    index_t frequencies[LANES];
    NO_UNROLL for (uint lane = 0; lane < LANES; lane++) frequencies[lane] =
        earlier_frequency(first + lane, inner, done);
    turn_points(points, length, frequencies, long_roots, fine_bits);
#endif

    // Transform, and for a filter, transform back. The loop keeps the butterflies to one copy.
    aim_ahead(&ahead, first + LANES * packed, first, PASS_AHEAD);
    NO_UNROLL for (uint way = 0; way <= FILTERS; way++) {
      transform_points(&points, &spare, packed, length, radices, twiddles, &ahead);
      if (way > 0) break;
      if (HALVED && load_KIND == KIND_REAL) untangle_points(points, length, half_roots, false);
#if FILTERS
      filter_block(points, spare, bins, spectrum_line(first, load_side, bins), count, filter_gain,
                   PASS_HOLES);
      if (HALVED) untangle_points(points, length, half_roots, true);
      if (!HALVED && load_sign > 0) conjugate_points(points, length);
#endif
    }

    // Store.
    line_t line = lengthened(STORE_LINE(first), packed);
#if SUMS
    add_block(points, spare, totals, line, count, gain, PASS_HOLES);
#else
    store_block(points, spare, HALVED && store_KIND == KIND_REAL ? 2 * length : packed * bins, line,
                packed * axis_stride(store_side), count, gain, PASS_HOLES);
#endif
  }
#if SUMS
  NO_UNROLL for (uint k = 0; k < bins; k += LANES)
      store(GROUP_ID * bins + k, totals[k / LANES], bins - k);
#endif
}
