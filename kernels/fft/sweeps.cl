// The stages of Stockham's algorithm as sweeps over local memory. `span` is the product of the
// radices before a stage, and `step` the number of its butterflies.
#include "fft/ahead.cl"

#define EACH_BUTTERFLY(radix)                                                                      \
  NO_UNROLL for (uint row = 0; row < rows; row++, from += radix * step, to += radix * step)        \
      NO_UNROLL for (size_t first = 0; first < step; first += span)                                \
          NO_UNROLL for (size_t l = 0; l < span; l++)

#define SWEEP(RADIX)                                                                               \
  EACH_BUTTERFLY(RADIX) {                                                                          \
    ask_ahead(&ahead, RADIX);                                                                      \
    point_t v[RADIX];                                                                              \
    UNROLL for (uint r = 0; r < RADIX; r++) v[r] = from[first + l + r * step];                     \
    if (l > 0)                                                                                     \
      UNROLL for (uint r = 1; r < RADIX; r++) v[r] =                                               \
          times(v[r], spread(twiddles[(r - 1) * span + l]));                                       \
    dft##RADIX(v);                                                                                 \
    UNROLL for (uint r = 0; r < RADIX; r++) to[first * RADIX + l + r * span] = v[r];               \
  }

// PRIME_DFT as loops, for the rarer primes. Their roots follow the stage's twiddles.
INLINE void prime_butterfly(local point_t *from, local point_t *to, uint radix, uint step,
                            uint span, global const pair_t *twiddles, global const pair_t *roots) {
  point_t total = from[0], folded[MOST_PRIME];
  NO_UNROLL for (uint r = 1; r <= radix / 2; r++) {
    point_t a = times(from[r * step], spread(twiddles[(r - 1) * span]));
    point_t b = times(from[(radix - r) * step], spread(twiddles[(radix - r - 1) * span]));
    folded[2 * r - 2] = plus(a, b);
    folded[2 * r - 1] = times_minus_i(minus(a, b));
    total = plus(total, plus(a, b));
  }
  to[0] = total;
  NO_UNROLL for (uint k = 1; k <= radix / 2; k++) {
    point_t even = from[0], odd = zero_point();
    NO_UNROLL for (uint r = 0, power = k; r < radix - 1; r += 2) {
      even = add_multiple(even, folded[r], roots[power].x);
      odd = add_multiple(odd, folded[r + 1], roots[power].y);
      power += power + k < radix ? k : k - radix;
    }
    to[k * span] = minus(even, odd);
    to[(radix - k) * span] = plus(even, odd);
  }
}

OUT_OF_LINE void sweep(local point_t *from, local point_t *to, uint rows, uint radix, size_t step,
                       size_t span, global const pair_t *twiddles, ahead_t *asked) {
  ahead_t ahead = *asked;
  switch (radix) {
  case 2: SWEEP(2) break;
  case 3: SWEEP(3) break;
  case 4: SWEEP(4) break;
  case 5: SWEEP(5) break;
  case 8: SWEEP(8) break;
  default:
    EACH_BUTTERFLY(radix) {
      ask_ahead(&ahead, radix);
      prime_butterfly(from + first + l, to + first * radix + l, radix, step, span, twiddles + l,
                      twiddles + (radix - 1) * span);
    }
  }
  *asked = ahead;
}

INLINE uint count_stages(uint4 radices) {
  uint4 unused = clz(radices) / 8;
  return 16 - (unused.x + unused.y + unused.z + unused.w);
}

// Each lane holds `rows` transforms, one after another. Each byte of `radices` is a stage. The two
// halves of memory trade names after each.
INLINE void transform_points(local point_t **points, local point_t **spare, uint rows, uint length,
                             uint4 radices, global const pair_t *twiddles, ahead_t *ahead) {
  uchar stages[16];
  vstore16(as_uchar16(radices), 0, stages);
  NO_UNROLL for (uint stage = 0, span = 1; span < length; span *= stages[stage++]) {
    local point_t *from = *points;
    sweep(from, *spare, rows, stages[stage], length / stages[stage], span, twiddles, ahead);
    twiddles += (stages[stage] - 1) * span + stages[stage];
    *points = *spare;
    *spare = from;
  }
}
