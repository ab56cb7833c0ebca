// Elementary functions from operations that IEEE 754 defines exactly. Unlike a driver's, they give
// the same bits on every device, so a rejection sampler takes the same decisions everywhere.

// Chebyshev fits, highest power first: (atanh(s) - s) / s^3 in s^2, for |s| up to 0.172; sin(x) / x
// in x^2, for |x| up to pi/2; and (exp(x) - 1) / x, for |x| up to log(2)/2.
#if BITS == 32
#define ATANH_TERMS 0.14791079f, 0.19994366f, 0.33333343f
#define SINE_TERMS 2.6051077e-06f, -0.00019809017f, 0.00833305f, -0.16666658f, 1.0f
#define EXP_TERMS 0.0013933647f, 0.008369154f, 0.041666467f, 0.16666505f, 0.5f, 1.0f
#else
#define ATANH_TERMS                                                                                \
  0.07309671726756307, 0.07665743617932867, 0.09091448091741543, 0.11111105518908294,              \
      0.14285714313285103, 0.19999999999949095, 0.3333333333333335
#define SINE_TERMS                                                                                 \
  -7.374387503862757e-13, 1.6048168318165643e-10, -2.505188194671259e-08, 2.7557316609073673e-06,  \
      -0.00019841269824861897, 0.008333333333282756, -0.16666666666666072, 0.9999999999999999
#define EXP_TERMS                                                                                  \
  2.5105214474751413e-08, 2.7626367775723217e-07, 2.7557255406285044e-06, 2.4801504321690158e-05,  \
      0.00019841269874815834, 0.0013888888932508548, 0.008333333333326136, 0.041666666666573086,   \
      0.1666666666666667, 0.5000000000000006, 1.0
#endif

#define DEFINE_POLYNOMIAL(name, terms)                                                             \
  INLINE T FN(name)(T x) {                                                                         \
    const ELEMENT factors[] = {terms};                                                             \
    T sum = (T)(factors[0]);                                                                       \
    UNROLL for (uint k = 1; k < sizeof factors / sizeof *factors; k++) sum =                       \
        fma(sum, x, (T)(factors[k]));                                                              \
    return sum;                                                                                    \
  }
DEFINE_POLYNOMIAL(atanh_fit, ATANH_TERMS)
DEFINE_POLYNOMIAL(sine_fit, SINE_TERMS)
DEFINE_POLYNOMIAL(exp_fit, EXP_TERMS)
#undef DEFINE_POLYNOMIAL
#undef ATANH_TERMS
#undef SINE_TERMS
#undef EXP_TERMS

// atanh(s) - s
INLINE T FN(atanh_excess)(T s) { return FN(atanh_fit)(s * s) * (s * s * s); }

// Gives a positive, normal x as a number near 1, times 2^doublings.
INLINE T FN(near_one)(T x, T *doublings) {
  MASK exponent = (AS(MASK, x) - AS(MASK, REAL(0.70710678118654752))) >> FRACTION_BITS;
  *doublings = CONVERT(T, CONVERT(VECTOR(int), exponent));
  return AS(T, AS(WORDS, x) - (AS(WORDS, exponent) << FRACTION_BITS));
}

// The logarithm of (1 + s) / (1 - s) * 2^doublings.
INLINE T FN(log_of_parts)(T s, T doublings) {
  return fma(doublings, LN2, (s + s) * fma(FN(atanh_fit)(s * s), s * s, REAL(1.0)));
}

INLINE T FN(portable_log)(T x) {
  T doublings, near_one = FN(near_one)(x, &doublings);
  return FN(log_of_parts)((near_one - REAL(1.0)) / (near_one + REAL(1.0)), doublings);
}

// For an x that is not large. NaN gives 0, and so does what would be near the least normal number.
INLINE T FN(portable_exp)(T x) {
  const T rounder = REAL(1.5) * (T)((ELEMENT)((WORD)1 << FRACTION_BITS));
  const T ln2_rest = BITS == 32 ? REAL(-1.904654323e-9) : REAL(2.3190468138462996e-17);
  T rounded = fma(x, REAL(1.4426950408889634), rounder), halvings = rounder - rounded;
  T rest = fma(halvings, ln2_rest, fma(halvings, LN2, x));
  T near_one = fma(FN(exp_fit)(rest), rest, REAL(1.0));
  T power = AS(T, AS(WORDS, near_one) + (AS(WORDS, rounded) << FRACTION_BITS));
  return x > (BITS == 32 ? REAL(-86.0) : REAL(-707.0)) ? power : REAL(0.0);
}

// (n + 1/2) / 2^BITS of a full turn, in radians, for a signed n.
INLINE T FN(radians_of)(WORDS n) {
  const T step = REAL(6.2831853071795865) * WORD_STEP;
  return fma(CONVERT(T, AS(MASK, n)), step, REAL(0.5) * step);
}

// The sine of that angle, which is first mirrored, exactly, to within a quarter turn of 0.
INLINE T FN(sine_of)(WORDS n) {
  T x = FN(radians_of)(AS(MASK, n ^ n << 1) < (MASK)(0) ? n ^ (WORDS)((WORD)-1 >> 1) : n);
  return x * FN(sine_fit)(x * x);
}
