// The distributions that take one word for each element.
#define SPARE_BITS (BITS - 1 - FRACTION_BITS)

// In [0, 1), with every bit of the significand random.
INLINE T FN(unit_of)(WORDS word) {
  return CONVERT(T, AS(MASK, word >> SPARE_BITS)) * (WORD_STEP * (T)(1 << SPARE_BITS));
}

// In (0, 1), and as fine near 0 as the whole word allows, which lengthens the tails.
INLINE T FN(open_unit_of)(WORDS word) {
  const WORDS below_one = (WORDS)((WORD)-1 << SPARE_BITS);
  return fma(CONVERT(T, word < below_one ? word : below_one), WORD_STEP, REAL(0.5) * WORD_STEP);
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

INLINE T FN(normal_of)(FN(polar) polar) {
  WORDS phase = polar.is_second ? polar.angle : polar.angle + (WORDS)((WORD)1 << (BITS - 2));
  return sqrt(REAL(2.0) * FN(exponential_of)(polar.radius)) * FN(sine_of)(phase);
}

#if INLINE_PTX && BITS == 32
// The same two from the special-function unit, for draws that no decision depends on.
#define APPROXIMATE(name)                                                                          \
  INLINE T FN(approximate_##name)(T x) {                                                           \
    float each[LANES];                                                                             \
    FN(unpack)(x, each);                                                                           \
    UNROLL for (int lane = 0; lane < LANES;                                                        \
                lane++) asm(#name ".approx.ftz.f32 %0, %1;" : "=f"(each[lane]) : "f"(each[lane])); \
    return FN(pack)(each);                                                                         \
  }
APPROXIMATE(lg2)
APPROXIMATE(sqrt)
APPROXIMATE(sin)
APPROXIMATE(cos)
#undef APPROXIMATE

// The unit's error is absolute, so a series takes over where the logarithm is small.
INLINE T FN(quick_exponential_of)(WORDS word) {
  T unit = FN(open_unit_of)(word), gap = 1 - unit;
  T series = gap * fma(gap, fma(gap, (T)(0.337f), (T)(0.5f)), (T)(1));
  return gap < 0x1p-5f ? series : -M_LN2_F * FN(approximate_lg2)(unit);
}

INLINE T FN(quick_normal_of)(FN(polar) polar) {
  T angle = FN(radians_of)(polar.angle);
  return FN(approximate_sqrt)(2 * FN(quick_exponential_of)(polar.radius)) *
         (polar.is_second ? FN(approximate_sin)(angle) : FN(approximate_cos)(angle));
}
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

#undef SPARE_BITS
