// Elementary functions from operations that IEEE 754 defines exactly. Unlike a driver's, they give
// the same bits on every device, so a rejection sampler takes the same decisions everywhere.

// The sum over k < terms of x^k / (first + step * k)!.
INLINE T FN(factorial_series)(T x, int first, int step, int terms) {
  ELEMENT factorials[22] = {1};
  UNROLL for (int n = 1; n < 22; n++) factorials[n] = factorials[n - 1] * n;
  T sum = (T)(1 / factorials[first + step * (terms - 1)]);
  UNROLL for (int k = 12; k >= 0; k--) {
    if (k < terms - 1) sum = fma(sum, x, (T)(1 / factorials[first + step * k]));
  }
  return sum;
}

// atanh(s) - s, for |s| up to 0.172.
INLINE T FN(atanh_excess)(T s) {
  const int last = BITS == 32 ? 9 : 21;
  T square = s * s, sum = (T)((ELEMENT)1 / last);
  UNROLL for (int n = last - 2; n >= 3; n -= 2) sum = fma(sum, square, (T)((ELEMENT)1 / n));
  return sum * (square * s);
}

// For a positive, normal x.
INLINE T FN(portable_log)(T x) {
  MASK exponent = (AS(MASK, x) - AS(MASK, REAL(0.70710678118654752))) >> FRACTION_BITS;
  T near_one = AS(T, AS(WORDS, x) - (AS(WORDS, exponent) << FRACTION_BITS));
  T s = (near_one - REAL(1.0)) / (near_one + REAL(1.0));
  T doublings = CONVERT(T, CONVERT(VECTOR(int), exponent));
  return fma(doublings, LN2, REAL(2.0) * (s + FN(atanh_excess)(s)));
}

// For an x that is not large. NaN gives 0, and so does what would be near the least normal number.
INLINE T FN(portable_exp)(T x) {
  const T rounder = REAL(1.5) * (T)((ELEMENT)((WORD)1 << FRACTION_BITS));
  const T ln2_rest = BITS == 32 ? REAL(-1.904654323e-9) : REAL(2.3190468138462996e-17);
  T rounded = fma(x, REAL(1.4426950408889634), rounder), halvings = rounder - rounded;
  T rest = fma(halvings, ln2_rest, fma(halvings, LN2, x));
  T near_one = FN(factorial_series)(rest, 0, 1, BITS == 32 ? 8 : 13);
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
  return x * FN(factorial_series)(-x * x, 1, 2, BITS == 32 ? 7 : 11);
}
