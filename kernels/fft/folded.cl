// A pass for long rows on a CPU, one at a time, so that it stays in the nearest cache. Read in
// order, lane l holds points l, l + 16, l + 32... Each lane is transformed, and then the lanes are
// joined.
#include "fft/vectors.cl"

#include "fft/sweeps.cl"

// Points in order, with the parts apart, so that a vector can start anywhere. Each plane has a
// spare vector at either end.
typedef struct {
  local real_t *re, *im;
} planes_t;

INLINE planes_t planes_in(local point_t *memory, uint length) {
  planes_t planes = {(local real_t *)memory + LANES, (local real_t *)memory + length + 2 * LANES};
  return planes;
}

INLINE point_t get_points(planes_t planes, int k) {
  return POINT(get_lanes(planes.re + k), get_lanes(planes.im + k));
}

INLINE void put_points(planes_t planes, size_t k, point_t points) {
  put_lanes(planes.re + k, points.re);
  put_lanes(planes.im + k, points.im);
}

// Gives bins k + height * j for 16 neighbouring k, from those bins of each lane.
OUT_OF_LINE void join_lanes(local const point_t *tile, global const real_t *roots, planes_t bins,
                            size_t k, size_t height, ahead_t *asked) {
  ahead_t ahead = *asked;
  part_t re[LANES], im[LANES];
  point_t v[LANES];
  UNROLL for (int l = 0; l < LANES; l++) re[l] = tile[l].re;
  transpose_vectors(re);
  ask_ahead(&ahead, LANES / 2);
  UNROLL for (int l = 0; l < LANES; l++) im[l] = tile[l].im;
  transpose_vectors(im);
  UNROLL for (int l = 0; l < LANES; l++, roots += 2 * LANES) {
    point_t root = POINT(part_fn(read)(roots, false), part_fn(read)(roots + LANES, false));
    v[l] = l ? times(POINT(re[l], im[l]), root) : POINT(re[l], im[l]);
  }
  ask_ahead(&ahead, LANES / 2);
  *asked = ahead;
  dft16(v);
  UNROLL for (int j = 0; j < LANES; j++) put_points(bins, k + j * height, v[j]);
}

// From k on, the bins of the real transform whose halved one the planes hold, or with conjugated
// bins, the points of the halved inverse.
INLINE point_t untangled(planes_t planes, uint k, uint length, global const pair_t *half_roots) {
  point_t low = get_points(planes, k), high = get_points(planes, length - k - (LANES - 1));
  high = POINT(high.re.sfedcba9876543210, high.im.sfedcba9876543210);
  untangle(&low, &high, point_fn(read)(half_roots + k, false));
  return low;
}

INLINE void tangle_points(planes_t bins, local point_t *points, uint length,
                          global const pair_t *half_roots) {
  bins.im[0] = bins.im[length] = 0;
  NO_UNROLL for (uint k = 0; k < length; k += LANES) points[k / LANES] =
      untangled(bins, k, length, half_roots);
}

INLINE void load_row(local point_t *points, local point_t *spare, uint length, line_t line,
                     real_t sign, global const pair_t *half_roots, HOLES) {
  NO_UNROLL for (uint k = 0; k < length + FROM_HALF_SPECTRUM; k += LANES) {
#if FROM_HALF_SPECTRUM
    put_points(planes_in(spare, length), k, conjugate(load_across(line, k, LANES, PASS_HOLES)));
#elif HALVED
    load_t low = load_across(line, 2 * k, LANES, PASS_HOLES);
    load_t high = load_across(line, 2 * k + LANES, LANES, PASS_HOLES);
    points[k / LANES] = POINT(part_fn(evens)(low, high), part_fn(odds)(low, high));
#else
    point_t point = load_across(line, k, LANES, PASS_HOLES);
    points[k / LANES] = POINT(point.re, point.im * sign);
#endif
  }
  if (FROM_HALF_SPECTRUM) tangle_points(planes_in(spare, length), points, length, half_roots);
}

INLINE point_t bins_from(planes_t result, uint k, uint length, global const pair_t *half_roots) {
  return HALVED ? untangled(result, k, length, half_roots) : get_points(result, k);
}

#if FILTERS
// Leaves the points to transform back in `*points`. `result` lies in `*spare`.
INLINE void filter_row(planes_t result, local point_t **points, local point_t **spare, uint length,
                       index_t row, real_t sign, pair_t gain, global const pair_t *half_roots,
                       HOLES) {
  local point_t *filtered = *points;
  NO_UNROLL for (uint k = 0; k < length + HALVED; k += LANES) {
    point_t bins = scaled(bins_from(result, k, length, half_roots), gain);
    bins = filter(row * (length + HALVED) + k, bins);
    if (HALVED)
      put_points(planes_in(filtered, length), k, conjugate(bins));
    else
      filtered[k / LANES] = POINT(bins.re, bins.im * -sign);
  }
  if (!HALVED) return;
  tangle_points(planes_in(filtered, length), *spare, length, half_roots);
  *points = *spare;
  *spare = filtered;
}
#endif

INLINE void store_row(planes_t result, uint length, line_t line, pair_t gain,
                      global const pair_t *half_roots, local part_t *totals, HOLES) {
  NO_UNROLL for (uint at = 0; at < line.room; at += LANES) {
#if SUMS
    totals[at / LANES] +=
        term(line.start + at, scaled(bins_from(result, at, length, half_roots), gain));
#elif store_KIND == KIND_COMPLEX
    store(line.start + at, scaled(bins_from(result, at, length, half_roots), gain), line.room - at);
#else
    point_t pairs = scaled(get_points(result, at / 2), gain);
    store(line.start + at, part_fn(zip_low)(pairs.re, pairs.im), line.room - at);
#endif
  }
}

KERNEL fft_folded(PASS_PARAMETERS, AHEAD_PARAMETERS, uint length, uint4 radices, HOLES) {
  local point_t memory[2 * (CAPACITY + LANES + 1)];
  const uint bins = length + HALVED, height = length / LANES;
  index_t end, row = find_piece(pieces, run, &end);
  local part_t totals[SUMS ? CAPACITY + 1 : 1];
  for (uint k = 0; SUMS && k < bins; k += LANES) totals[k / LANES] = 0;
  ahead_t ahead = pace_ahead(1, height * (count_stages(radices) + 1) * (1 + FILTERS), PASS_AHEAD);
  NO_UNROLL for (; row < end; row++) {
    aim_ahead(&ahead, row + 1, row, PASS_AHEAD);
    local point_t *points = memory, *spare = memory + height + LANES + 1;
    load_row(points, spare, length, LOAD_LINE(row), load_sign, half_roots, PASS_HOLES);

    planes_t result;
    NO_UNROLL for (uint way = 0; way <= FILTERS; way++) {
      transform_points(&points, &spare, 1, height, radices, twiddles, &ahead);
      result = planes_in(spare, length);
      // The last tile may overlap the one before.
      NO_UNROLL for (uint tile = 0; tile < height; tile += LANES) {
        uint k = min(tile, height - LANES);
        join_lanes(points + k, (global const real_t *)long_roots + 2 * LANES * tile, result, k,
                   height, &ahead);
      }
      if (way > 0) break;
      if (HALVED) result.re[length] = result.re[0], result.im[length] = result.im[0];
#if FILTERS
      filter_row(result, &points, &spare, length, row, load_sign, filter_gain, half_roots,
                 PASS_HOLES);
#endif
    }
    store_row(result, length, STORE_LINE(row), gain, half_roots, totals, PASS_HOLES);
  }
#if SUMS
  NO_UNROLL for (uint k = 0; k < bins; k += LANES)
      store(GROUP_ID * bins + k, totals[k / LANES], bins - k);
#endif
}
