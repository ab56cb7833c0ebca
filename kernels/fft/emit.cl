// How teams hand their results over: to the store, or to a sum.

// Hands over element j. The total is the one in which this work-item always adds that element.
#if SUMS
#define EMIT(total, j, value) totals[total] += term(line.start + (j), value)
#else
#define EMIT(total, j, value) STORE_ELEMENT(j, value)
#endif

#if STORES_PAIRS
#define EMIT_POINT(total, j, point) EMIT(total, j, (store_t)(point.re, point.im))
#elif !HALVED
#define EMIT_POINT(total, j, point) EMIT(total, j, point)
#elif store_LANES == 2
#define EMIT_POINT(total, j, point) EMIT(total, 2 * (j), (store_t)(point.re, point.im))
#else
#define EMIT_POINT(total, j, point)                                                                \
  EMIT(total, 2 * (j), point.re);                                                                  \
  EMIT(total, 2 * (j) + 1, point.im)
#endif

#define TOTALS (TO_HALF_SPECTRUM ? 2 * PAIR_ROUNDS : POINTS)

INLINE void emit_points(const point_t *v, real_t *totals, seat_t seat, line_t line, pair_t gain,
                        global const pair_t *half_roots, HOLES) {
#if TO_HALF_SPECTRUM
  EACH_PAIR {
    point_t low = spread(seat.shared[BIN]), high = spread(seat.shared[MIRROR]);
    untangle(&low, &high, spread(half_roots[BIN]));
    EMIT(2 * round, BIN, scaled(low, gain));
    if (HAS_MIRROR) EMIT(2 * round + 1, LENGTH - BIN, scaled(high, gain));
  }
#else
  EACH_POINT(FINAL_RADIX) {
    point_t point = scaled(HELD(FINAL_RADIX), gain);
    line = assured(line, r < SURE_STORES);
    EMIT_POINT(round * FINAL_RADIX + r, PLACE(FINAL_RADIX), point);
  }
#endif
}

// Each of the `count` elements of every team, in the order of memory and by the whole group.
#define EACH_STAGED(count)                                                                         \
  UNROLL for (uint turn = 0; turn < ((count) + TEAM - 1) / TEAM;                                   \
              turn++) for (uint slot = (turn * GROUP + LOCAL_ID) / (count),                        \
                           j = (turn * GROUP + LOCAL_ID) % (count), once = slot < SLOTS;           \
                           once; once = 0)

#if STAGED && !SUMS
INLINE void store_staged(local const pair_t *shared, index_t first, index_t end, axis_t side,
                         index_t limit, pair_t gain, global const pair_t *half_roots, HOLES) {
  EACH_STAGED(LENGTH + TO_HALF_SPECTRUM) {
    if (first + slot >= end) continue;
    line_t line = line_of(first + slot, side, limit, false);
    point_t point = spread(shared[slot * PITCH + j % LENGTH]);
#if TO_HALF_SPECTRUM
    point_t mirror = spread(shared[slot * PITCH + (LENGTH - j) % LENGTH]);
    untangle(&point, &mirror, spread(half_roots[j]));
    STORE_ELEMENT(j, scaled(point, gain));
#else
    point = scaled(point, gain);
    EMIT_POINT(0, j, point);
#endif
  }
}
#endif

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
