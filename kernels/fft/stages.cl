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

// A gap after each butterfly of the first stage spreads its stores over the banks. Every later step
// is a multiple of that radix, so the skew of a sum is the sum of the skews.
#define SKEW(at, first) ((at) + (SKEWED && (first) % 2 == 0 && (first) > 2 ? (at) / (first) : 0))

#define FIRST_STAGE(radix) EACH_BUTTERFLY(radix) dft##radix(v + round * radix);

// `span` is the product of the radices before this stage, and `table` where its twiddles start.
#define NEXT_STAGE(first, before, radix, span, table, reuses_memory)                               \
  if (reuses_memory) barrier(CLK_LOCAL_MEM_FENCE);                                                 \
  EACH_POINT(before) {                                                                             \
    const uint step = span / before, at = BUTTERFLY / step * span + BUTTERFLY % step;              \
    seat.shared[SKEW(at, first) + SKEW(r * step, first)] = as_pair(HELD(before));                  \
  }                                                                                                \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
  seat = last_seat;                                                                                \
  EACH_POINT(radix) {                                                                              \
    point_t point =                                                                                \
        spread(seat.shared[SKEW(BUTTERFLY, first) + SKEW(r * (LENGTH / radix), first)]);           \
    global const pair_t *own = twiddles + BUTTERFLY % span;                                        \
    HELD(radix) = r == 0 ? point : times(point, spread(own[table + (r - 1) * span]));              \
  }                                                                                                \
  FIRST_STAGE(radix)
