// The stages of a team's transform. Radices and spans are constants, so every loop unrolls and the
// points stay in registers.

// A work-item's team, its place in that team, and the team's local memory.
typedef struct {
  uint slot, member;
  local pair_t *shared;
} seat_t;

// Neighbouring work-items sit where they touch neighbouring elements.
INLINE seat_t take_seat(local pair_t *shared, bool columns) {
  uint slot = columns ? LOCAL_ID % SLOTS : LOCAL_ID / TEAM;
  seat_t seat = {slot, columns ? LOCAL_ID / SLOTS : LOCAL_ID % TEAM, shared + slot * PITCH};
  return seat;
}

INLINE pair_t as_pair(point_t point) { return (pair_t)(point.re, point.im); }

// A work-item does a stage's butterflies in rounds, of which the last may be incomplete.
#define ROUNDS(radix) ((LENGTH / (radix) + TEAM - 1) / TEAM)
#define BUTTERFLY (seat.member + round * TEAM)
#define EACH_BUTTERFLY(radix)                                                                      \
  UNROLL for (uint round = 0; round < ROUNDS(radix);                                               \
              round++) if ((round + 1) * TEAM <= LENGTH / (radix) || BUTTERFLY < LENGTH / (radix))
#define EACH_POINT(radix) EACH_BUTTERFLY(radix) UNROLL for (uint r = 0; r < (radix); r++)
#define HELD(radix) v[round * (radix) + r]
// Where that point lies before any stage, and after the last.
#define PLACE(radix) (BUTTERFLY + r * (LENGTH / (radix)))

// Each trade has its own gaps against bank conflicts, `gap` cells after every `period`. Its steps
// are whole periods or stay within one, so the skew of a sum is the sum of the skews.
#define SKEW(at, period, gap) ((at) + (at) / (period) * (gap))

#define FIRST_STAGE(radix) EACH_BUTTERFLY(radix) dft##radix(v + round * radix);

// Moves what a stage has made to where the next one needs it: `made` goes in, and `needed` comes
// out.
#define TRADE(period, gap, before, radix, span, cell_t, made, needed)                              \
  EACH_POINT(before) {                                                                             \
    const uint step = span / before, at = BUTTERFLY / step * span + BUTTERFLY % step;              \
    ((local cell_t *)seat.shared)[SKEW(at, period, gap) + SKEW(r * step, period, gap)] = made;     \
  }                                                                                                \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
  {                                                                                                \
    const seat_t seat = next_seat;                                                                 \
    EACH_POINT(radix) {                                                                            \
      const uint at = SKEW(BUTTERFLY, period, gap) + SKEW(r * (LENGTH / radix), period, gap);      \
      const cell_t cell = ((local cell_t *)seat.shared)[at];                                       \
      needed;                                                                                      \
    }                                                                                              \
  }

#if BY_PARTS
#define TRADE_POINTS(period, gap, before, radix, span)                                             \
  TRADE(period, gap, before, radix, span, real_t, HELD(before).re, HELD(radix).re = cell)          \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
  TRADE(period, gap, before, radix, span, real_t, HELD(before).im, HELD(radix).im = cell)
#else
#define TRADE_POINTS(period, gap, before, radix, span)                                             \
  TRADE(period, gap, before, radix, span, pair_t, as_pair(HELD(before)), HELD(radix) = spread(cell))
#endif

// `span` is the product of the radices before this stage, and `table` where its twiddles start.
#define NEXT_STAGE(period, gap, before, radix, span, table, reuses_memory)                         \
  if (reuses_memory) barrier(CLK_LOCAL_MEM_FENCE);                                                 \
  TRADE_POINTS(period, gap, before, radix, span)                                                   \
  seat = next_seat;                                                                                \
  EACH_POINT(radix) {                                                                              \
    global const pair_t *own = twiddles + BUTTERFLY % span;                                        \
    if (r > 0) HELD(radix) = times(HELD(radix), spread(own[table + (r - 1) * span]));              \
  }                                                                                                \
  FIRST_STAGE(radix)
