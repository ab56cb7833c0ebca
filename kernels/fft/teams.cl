// A pass shaped for GPUs. A team of work-items holds one transform in its registers, and trades
// points through local memory between the stages of Stockham's algorithm.
#include "fft/team.cl"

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

#define SHARE_IN_ORDER(radix)                                                                      \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
  EACH_POINT(radix) seat.shared[PLACE(radix)] = as_pair(HELD(radix));                              \
  barrier(CLK_LOCAL_MEM_FENCE)

#if FILTERS
// Leaves the points as the first stage of the way back needs them, whose radix is LAST_RADIX.
INLINE void filter_points(point_t *v, seat_t seat, line_t line, pair_t gain, real_t sign,
                          global const pair_t *half_roots, HOLES) {
#if HALVED
  SHARE_IN_ORDER(LAST_RADIX);
  EACH_PAIR {
    point_t low = spread(seat.shared[BIN]), high = spread(seat.shared[MIRROR]);
    untangle(&low, &high, spread(half_roots[BIN]));
    low = filter(line.start + BIN * line.step, scaled(low, gain));
    high = filter(line.start + (LENGTH - BIN) * line.step, scaled(high, gain));
    tangle(&low, &high, spread(half_roots[BIN]), round == 0 && BIN == 0);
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

#include "fft/emit.cl"

KERNEL fft_teams(PASS_PARAMETERS, HOLES) {
  local pair_t shared[SLOTS * PITCH];
  // Work-items change seats at the first trade, or in a filter, at the first on the way back.
  const seat_t final_seat = take_seat(shared, STORES_COLUMNS);
  index_t end, first = find_piece(pieces, run, &end);
  real_t totals[TOTALS];
  UNROLL for (uint t = 0; t < TOTALS; t++) totals[t] = 0;
  do {
    // Load. A team beyond the end repeats the last transform, since it must meet the barriers.
    point_t v[POINTS];
    seat_t seat = take_seat(shared, LOADS_COLUMNS);
    index_t transform = min(first + seat.slot, end - 1);
#if STAGED
    if (SUMS) barrier(CLK_LOCAL_MEM_FENCE);
    EACH_STAGED(LENGTH) {
      line_t line = line_of(min(first + slot, end - 1), load_side, load_limit, false);
      shared[slot * PITCH + j] = as_pair(load_point(line, j, load_sign, half_roots, PASS_HOLES));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_POINT(FIRST_RADIX) HELD(FIRST_RADIX) = spread(seat.shared[PLACE(FIRST_RADIX)]);
#else
    const line_t from = LOAD_LINE(transform);
    EACH_POINT(FIRST_RADIX) {
      const line_t line = assured(from, r < SURE_LOADS);
      HELD(FIRST_RADIX) = load_point(line, PLACE(FIRST_RADIX), load_sign, half_roots, PASS_HOLES);
    }
#endif
    if (TURNS)
      turn_points(v, seat, earlier_frequency(transform, inner, done), long_roots, fine_bits);

    // Transform, and for a filter, transform back.
    seat_t next_seat = FILTERS ? seat : final_seat;
    ${stages}
#if FILTERS
    filter_points(v, seat, spectrum_line(transform, load_side, LENGTH + HALVED), filter_gain,
                  -load_sign, half_roots, PASS_HOLES);
    next_seat = final_seat;
    ${stages_back}
#endif
    transform = min(first + seat.slot, end - 1);

    // Store.
#if TO_HALF_SPECTRUM || (STAGED && !SUMS)
    SHARE_IN_ORDER(FINAL_RADIX);
#endif
#if STAGED && !SUMS
    store_staged(shared, first, end, store_side, store_limit, gain, half_roots, PASS_HOLES);
#else
    const line_t to = STORE_LINE(transform);
    if (first + seat.slot < end) emit_points(v, totals, seat, to, gain, half_roots, PASS_HOLES);
#endif
  } while (SUMS && (first += SLOTS) < end);
#if SUMS
  store_totals(totals, final_seat, shared, PASS_HOLES);
#endif
}
