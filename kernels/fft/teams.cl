// A pass shaped for GPUs. A team of work-items holds one transform in its registers, and trades
// points through local memory between the stages of Stockham's algorithm.
#include "fft/pass.cl"

#define LENGTH ${length}
#define TEAM ${team}
#define SLOTS (GROUP / TEAM)
#define POINTS ${points}
#define PITCH ${pitch}
#define SKEWED ${skewed}
#define FIRST_RADIX ${first_radix}
#define LAST_RADIX ${last_radix}
#define PADS ${pads}
#define CROPS ${crops}

#include "fft/stages.cl"

INLINE load_t load_element(line_t line, uint j, HOLES) {
  if (PADS && j * line.step >= line.room) return load_fn(splat)((load_element_t)(0));
  return load(line.start + j * line.step);
}

INLINE point_t load_point(line_t line, uint j, real_t sign, global const pair_t *half_roots,
                          HOLES) {
#if FROM_HALF_SPECTRUM
  point_t low = load_element(line, j, PASS_HOLES);
  point_t high = load_element(line, LENGTH - j, PASS_HOLES);
  tangle(&low, &high, half_roots[j], j == 0);
  return low;
#elif HALVED && load_LANES == 2
  load_t samples = load_element(line, 2 * j, PASS_HOLES);
  return POINT(samples.x, samples.y);
#elif HALVED
  return POINT(load_element(line, 2 * j, PASS_HOLES), load_element(line, 2 * j + 1, PASS_HOLES));
#else
  point_t point = load_element(line, j, PASS_HOLES);
  return POINT(point.re, point.im * sign);
#endif
}

// Scattered reads are slow, so a butterfly looks up three roots and multiplies out the others.
INLINE void turn_points(point_t *v, seat_t seat, index_t frequency, global const pair_t *roots,
                        uint fine_bits) {
  const index_t stride = frequency * (LENGTH / FIRST_RADIX);
  point_t steps[4], leap = spread(long_root(roots, fine_bits, FIRST_RADIX > 4 ? 4 * stride : 0));
  steps[1] = spread(long_root(roots, fine_bits, stride));
  steps[2] = times(steps[1], steps[1]);
  steps[3] = times(steps[2], steps[1]);
  EACH_BUTTERFLY(FIRST_RADIX) {
    point_t root = spread(long_root(roots, fine_bits, frequency * BUTTERFLY));
    UNROLL for (uint r = 0; r < FIRST_RADIX; r++) {
      if (r > 0 && r % 4 == 0) root = times(root, leap);
      HELD(FIRST_RADIX) = times(HELD(FIRST_RADIX), r % 4 ? times(root, steps[r % 4]) : root);
    }
  }
}

// Each pair of bins k and LENGTH - k that a work-item untangles.
#define PAIR_ROUNDS (LENGTH / 2 / TEAM + 1)
#define BIN (seat.member + round * TEAM)
#define EACH_PAIR                                                                                  \
  UNROLL for (uint round = 0; round < PAIR_ROUNDS;                                                 \
              round++) if ((round + 1) * TEAM <= LENGTH / 2 || BIN <= LENGTH / 2)
#define HAS_MIRROR ((round + 1) * TEAM <= LENGTH / 2 || 2 * BIN < LENGTH)
#define MIRROR (round == 0 && BIN == 0 ? 0 : LENGTH - BIN)

INLINE void share_in_order(const point_t *v, seat_t seat) {
  barrier(CLK_LOCAL_MEM_FENCE);
  EACH_POINT(LAST_RADIX) seat.shared[PLACE(LAST_RADIX)] = as_pair(HELD(LAST_RADIX));
  barrier(CLK_LOCAL_MEM_FENCE);
}

#if FILTERS
// Leaves the points as the first stage of the way back needs them, whose radix is LAST_RADIX.
INLINE void filter_points(point_t *v, seat_t seat, line_t line, pair_t gain, real_t sign,
                          global const pair_t *half_roots, HOLES) {
#if HALVED
  share_in_order(v, seat);
  EACH_PAIR {
    point_t low = spread(seat.shared[BIN]), high = spread(seat.shared[MIRROR]);
    untangle(&low, &high, half_roots[BIN]);
    low = filter(line.start + BIN * line.step, scaled(low, gain));
    high = filter(line.start + (LENGTH - BIN) * line.step, scaled(high, gain));
    tangle(&low, &high, half_roots[BIN], round == 0 && BIN == 0);
    seat.shared[MIRROR] = as_pair(high);
    seat.shared[BIN] = as_pair(low);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  EACH_POINT(LAST_RADIX) HELD(LAST_RADIX) = spread(seat.shared[PLACE(LAST_RADIX)]);
#else
  EACH_POINT(LAST_RADIX) {
    point_t bin =
        filter(line.start + PLACE(LAST_RADIX) * line.step, scaled(HELD(LAST_RADIX), gain));
    HELD(LAST_RADIX) = POINT(bin.re, bin.im * sign);
  }
#endif
}
#endif

// Hands over element j. The total is the one in which this work-item always adds that element.
#if SUMS
#define EMIT(total, j, value) totals[total] += term(line.start + (j), value)
#else
#define EMIT(total, j, value)                                                                      \
  if (!CROPS || (j)*line.step < line.room) store(line.start + (j)*line.step, value, store_LANES)
#endif
#define FINAL_RADIX (FILTERS ? FIRST_RADIX : LAST_RADIX)
#define TOTALS (TO_HALF_SPECTRUM ? 2 * PAIR_ROUNDS : POINTS)

INLINE void emit_points(const point_t *v, real_t *totals, seat_t seat, line_t line, pair_t gain,
                        global const pair_t *half_roots, HOLES) {
#if TO_HALF_SPECTRUM
  EACH_PAIR {
    point_t low = spread(seat.shared[BIN]), high = spread(seat.shared[MIRROR]);
    untangle(&low, &high, half_roots[BIN]);
    EMIT(2 * round, BIN, scaled(low, gain));
    if (HAS_MIRROR) EMIT(2 * round + 1, LENGTH - BIN, scaled(high, gain));
  }
#else
  EACH_POINT(FINAL_RADIX) {
    point_t point = scaled(HELD(FINAL_RADIX), gain);
#if !HALVED
    EMIT(round * FINAL_RADIX + r, PLACE(FINAL_RADIX), point);
#elif store_LANES == 2
    EMIT(0, 2 * PLACE(FINAL_RADIX), (store_t)(point.re, point.im));
#else
    EMIT(0, 2 * PLACE(FINAL_RADIX), point.re);
    EMIT(0, 2 * PLACE(FINAL_RADIX) + 1, point.im);
#endif
  }
#endif
}

#if SUMS
// Adds up the teams' totals, and stores them as the group's row.
INLINE void store_totals(const real_t *totals, seat_t seat, local const pair_t *shared, HOLES) {
  barrier(CLK_LOCAL_MEM_FENCE);
#if HALVED
  EACH_PAIR {
    seat.shared[BIN].x = totals[2 * round];
    if (HAS_MIRROR) seat.shared[LENGTH - BIN].x = totals[2 * round + 1];
  }
#else
  EACH_POINT(LAST_RADIX) seat.shared[PLACE(LAST_RADIX)].x = totals[round * LAST_RADIX + r];
#endif
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = LOCAL_ID; bin < LENGTH + HALVED; bin += GROUP) {
    real_t sum = 0;
    for (uint slot = 0; slot < SLOTS; slot++) sum += shared[slot * PITCH + bin].x;
    store(GROUP_ID * (LENGTH + HALVED) + bin, sum, 1);
  }
}
#endif

KERNEL fft_teams(PASS_PARAMETERS, HOLES) {
  local pair_t shared[SLOTS * PITCH];
  const seat_t last_seat = take_seat(shared, STORES_COLUMNS);
  index_t end, first = find_piece(pieces, run, &end);
  real_t totals[TOTALS];
  UNROLL for (uint t = 0; t < TOTALS; t++) totals[t] = 0;
  do {
    // Load. A team beyond the end repeats the last transform, since it must meet the barriers.
    point_t v[POINTS];
    seat_t seat = take_seat(shared, LOADS_COLUMNS);
    index_t transform = min(first + seat.slot, end - 1);
    line_t line = line_of(transform, load_side, load_limit, LOADS_COLUMNS);
    EACH_POINT(FIRST_RADIX)
    HELD(FIRST_RADIX) = load_point(line, PLACE(FIRST_RADIX), load_sign, half_roots, PASS_HOLES);
    if (TURNS)
      turn_points(v, seat, earlier_frequency(transform, inner, done), long_roots, fine_bits);

    // Transform, and for a filter, transform back.
    ${stages}
    transform = min(first + seat.slot, end - 1);
#if FILTERS
    filter_points(v, seat, spectrum_line(transform, store_side, LENGTH + HALVED), filter_gain,
                  -load_sign, half_roots, PASS_HOLES);
    ${stages_back}
#endif

    // Store.
    if (TO_HALF_SPECTRUM) share_in_order(v, seat);
    line = line_of(transform, store_side, store_limit, STORES_COLUMNS);
    if (first + seat.slot < end) emit_points(v, totals, seat, line, gain, half_roots, PASS_HOLES);
  } while (SUMS && (first += SLOTS) < end);
#if SUMS
  store_totals(totals, last_seat, shared, PASS_HOLES);
#endif
}
