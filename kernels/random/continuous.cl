// The distributions that take one word for each element.

// In [0, 1), with every bit of the significand random.
INLINE T FN(unit_of)(WORDS word) {
  const int spare = BITS - 1 - FRACTION_BITS;
  return CONVERT(T, AS(MASK, word >> spare)) * (WORD_STEP * (T)(1 << spare));
}

// In (0, 1), and as fine near 0 as the whole word allows, which lengthens the tails.
INLINE T FN(open_unit_of)(WORDS word) {
  const T below_one = AS(T, AS(WORDS, REAL(1.0)) - (WORDS)(1));
  T unit = fma(CONVERT(T, word), WORD_STEP, REAL(0.5) * WORD_STEP);
  return unit < below_one ? unit : below_one;
}

INLINE T FN(exponential_of)(WORDS word) { return -FN(portable_log)(FN(open_unit_of)(word)); }

// Box and Muller's transform. Elements pair up: the first one's word gives the radius, and the
// second one's the angle. The first takes the cosine, and the second the sine.
typedef struct {
  WORDS radius, angle;
  MASK is_second;
} FN(polar);

INLINE FN(polar) FN(polar_words)(random_source source, uint turn, uint turns) {
  FN(blocks) blocks;
  FN(generate)(&blocks, source, turn, turns);
  FN(word_lanes) parity;
  UNROLL for (uint lane = 0; lane < LANES; lane++) parity.each[lane] = (blocks.skip + lane) % 2;
  return (FN(polar)){FN(pick_words)(&blocks, 1, 0), FN(pick_words)(&blocks, 0, 1),
                     parity.all != (WORDS)(0)};
}

INLINE T FN(wave_of)(FN(polar) polar) {
  return FN(sine_of)(polar.is_second ? polar.angle : polar.angle + (WORDS)((WORD)1 << (BITS - 2)));
}

INLINE T FN(normal_of)(FN(polar) polar) {
  return sqrt(REAL(2.0) * FN(exponential_of)(polar.radius)) * FN(wave_of)(polar);
}

// The quick forms may differ between devices, so no decision depends on them.
#if INLINE_PTX
#include "random/quick_ptx.cl"
#else
INLINE T FN(quick_exponential_of)(WORDS word) { return FN(exponential_of)(word); }
INLINE T FN(quick_normal_of)(FN(polar) polar) { return FN(normal_of)(polar); }
#endif

// What rounds up to `high` wraps around to `low`, which has only half a step of its own.
INLINE T FN(random_uniform)(DRAW, T low, T high) {
  T value = fma(FN(unit_of)(FN(words)(SOURCE, 0, 1)), high - low, low);
  return value < high ? value : low;
}

INLINE T FN(random_normal)(DRAW, T mean, T std) {
  return fma(FN(quick_normal_of)(FN(polar_words)(SOURCE, 0, 1)), std, mean);
}

INLINE T FN(random_exponential)(DRAW, T scale) {
  return FN(quick_exponential_of)(FN(words)(SOURCE, 0, 1)) * scale;
}
