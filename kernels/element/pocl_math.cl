// Functions that PoCL's library computes several times slower, or wrongly in vectors. Floats are
// computed as doubles, and doubles as sums of two, so that results are within about an ulp.
#define D VECTOR(double)
#define WHOLE VECTOR(long)
#define AS(type, x) PASTE(as_, type)(x)
#define WIDEN(x) CONVERT(D, x)
#define DOUBLED (BITS == 64)
#define LN2_REST 2.3190468138462996e-17
// Adding this rounds to a whole number, which then stands in the lowest bits.
#define ROUNDER 0x1.8p52

typedef struct {
  D high, low;
} FN(pair);

INLINE FN(pair) FN(product)(D a, D b) { return (FN(pair)){a * b, fma(a, b, -(a * b))}; }

// `a` is a multiple of the last place of `b`, as it is if it is the larger.
INLINE FN(pair) FN(sum)(D a, D b) { return (FN(pair)){a + b, b - ((a + b) - a)}; }

INLINE D FN(two_to)(WHOLE n) { return AS(D, (n + 1023) << 52); }

// Two chains of products, since a core would wait for one.
INLINE D FN(polynomial)(D x, const double *factors, int terms) {
  D sums[2];
  UNROLL for (int k = terms - 1; k >= 0; k--) sums[k % 2] =
      k + 2 >= terms ? (D)(factors[k]) : fma(sums[k % 2], x * x, (D)(factors[k]));
  return fma(sums[1], x, sums[0]);
}

// 1 / first! + x / (first + 2)! + x^2 / (first + 4)!...
INLINE D FN(factorial_series)(D x, int first, int terms) {
  double factors[8], factorial = first == 3 ? 6 : first == 2 ? 2 : 1;
  UNROLL for (int k = 0; k < terms; k++) {
    factors[k] = 1 / factorial;
    factorial *= (first + 2 * k + 1) * (first + 2 * k + 2);
  }
  return FN(polynomial)(x, factors, terms);
}

// A number as doublings * log(2) + rest, with cosh(rest) = 1 + even and sinh(rest) = rest + odd.
typedef struct {
  WHOLE doublings;
  D rest, even, odd;
} FN(growth);

INLINE FN(growth) FN(growth_of)(D x, D low) {
  D rounded = fma(x, (D)(M_LOG2E), (D)(ROUNDER)), halvings = ROUNDER - rounded;
  D rest = fma(halvings, (D)(M_LN2), x), square = rest * rest;
  FN(growth)
  parts = {AS(WHOLE, rounded) - AS(WHOLE, (D)(ROUNDER)), rest,
           square * FN(factorial_series)(square, 2, DOUBLED ? 7 : 4),
           square * rest * FN(factorial_series)(square, 3, DOUBLED ? 6 : 3)};
  if (DOUBLED) {
    low = fma(halvings, (D)(LN2_REST), low);
    D even = fma(low, rest + parts.odd, parts.even);
    parts.odd += fma(low, parts.even, low);
    parts.even = even;
  }
  return parts;
}

// start + of_even * even + of_odd * (rest + odd)
INLINE D FN(blend)(FN(growth) parts, FN(pair) start, D of_even, D of_odd) {
  D high = fma(of_odd, parts.rest, start.high);
  D lost = fma(of_odd, parts.rest, start.high - high) + start.low;
  D low = DOUBLED ? fma(of_odd, parts.odd, lost) : of_odd * parts.odd;
  return high + fma(of_even, parts.even, low);
}

// NaN passes.
INLINE D FN(within)(D x, double least, double most) {
  x = x < least ? (D)(least) : x;
  return x > most ? (D)(most) : x;
}

// These work on 1/32 of the result, so that only the last step can overflow.
#define SHRUNK(doublings) FN(two_to)((doublings)-5)
#define UNLESS_TINY(a, shrunk) (fabs(a) < (T)(0x1p-60f) ? a : CONVERT(T, (shrunk)*32))

INLINE T FN(expm1)(T a) {
  FN(growth) parts = FN(growth_of)(FN(within)(WIDEN(a), -40, 711), (D)(0));
  D scale = SHRUNK(parts.doublings);
  return UNLESS_TINY(a, FN(blend)(parts, FN(sum)(scale, (D)(-0x1p-5)), scale, scale));
}

// (exp(|a|) + sign * exp(-|a|)) / 64
INLINE D FN(hyperbolic)(T a, double sign) {
  FN(growth) parts = FN(growth_of)(FN(within)(WIDEN(fabs(a)), 0, 711), (D)(0));
  D up = SHRUNK(parts.doublings - 1);
  D down = sign * SHRUNK((parts.doublings < 60 ? -parts.doublings : (WHOLE)(-60)) - 1);
  return FN(blend)(parts, FN(sum)(up, down), up + down, up - down);
}

INLINE T FN(sinh)(T a) { return UNLESS_TINY(a, copysign(FN(hyperbolic)(a, -1), WIDEN(a))); }
INLINE T FN(cosh)(T a) { return CONVERT(T, FN(hyperbolic)(a, 1) * 32); }

// 2 / first + 2 x / (first + 2) + 2 x^2 / (first + 4)...
INLINE D FN(atanh_series)(D x, int first, int terms) {
  double factors[12];
  UNROLL for (int k = 0; k < terms; k++) factors[k] = 2.0 / (first + 2 * k);
  return FN(polynomial)(x, factors, terms);
}

// Gives a positive, finite x as 2^doublings times a number m near 1, and returns log(m), which is
// 2 atanh(s) for s = (m - 1) / (m + 1).
INLINE FN(pair) FN(log_near_one)(D x, D *doublings) {
  WHOLE subnormal = DOUBLED ? x < DBL_MIN : (WHOLE)(0);
  WHOLE bits = AS(WHOLE, subnormal ? x * 0x1p60 : x);
  WHOLE exponent = (bits - AS(WHOLE, (D)(M_SQRT1_2))) >> 52;
  *doublings = CONVERT(D, CONVERT(VECTOR(int), subnormal ? exponent - 60 : exponent));
  D m = AS(D, bits - (exponent << 52)), above = m - 1, s = above / (m + 1);
  if (!DOUBLED) return (FN(pair)){s * FN(atanh_series)(s * s, 1, 7), (D)(0)};
  // What the division left over, divided by m + 1 = 2 / (1 - s).
  D s_low = fma(-s, above, fma((D)(-2), s, above)) * fma(s, (D)(-0.5), (D)(0.5));
  FN(pair) square = FN(product)(s, s), cube = FN(product)(square.high, s);
  FN(pair) factor = FN(sum)((D)(2.0 / 3), square.high * FN(atanh_series)(square.high, 5, 11));
  FN(pair) excess = FN(product)(cube.high, factor.high), whole = FN(sum)(s + s, excess.high);
  const double two_thirds_rest = 0x1p-53 / 3;
  D low = fma(cube.high, factor.low + two_thirds_rest, excess.low);
  low = fma(fma(square.low, s, cube.low), factor.high, low);
  low = fma(s_low + s_low, fma(square.high, square.high, square.high) + 1, low);
  return (FN(pair)){whole.high, whole.low + low};
}

INLINE FN(pair) FN(log_of)(D x) {
  D doublings;
  FN(pair) part = FN(log_near_one)(x, &doublings);
  if (!DOUBLED) return (FN(pair)){fma(doublings, (D)(M_LN2), part.high), (D)(0)};
  FN(pair) scale = FN(product)(doublings, (D)(M_LN2)), whole = FN(sum)(scale.high, part.high);
  return (FN(pair)){whole.high, fma(doublings, (D)(LN2_REST), whole.low + scale.low + part.low)};
}

// A logarithm, with what C gives where `a` is not positive and finite.
INLINE T FN(or_log_limit)(T a, D logarithm) {
  T limit = a == (T)(0) ? (T)(-INFINITY) : a > (T)(0) ? a : (T)(NAN);
  return (a > (T)(0)) & (a < (T)(INFINITY)) ? CONVERT(T, logarithm) : limit;
}

INLINE T FN(log2)(T a) {
  D doublings;
  FN(pair) part = FN(log_near_one)(WIDEN(a), &doublings);
  if (!DOUBLED) return FN(or_log_limit)(a, fma(part.high, (D)(M_LOG2E), doublings));
  const double log2e_rest = 2.0355273740931033e-17;
  FN(pair) scaled = FN(product)(part.high, (D)(M_LOG2E)), whole = FN(sum)(doublings, scaled.high);
  D low = fma(part.low, (D)(M_LOG2E), fma(part.high, (D)(log2e_rest), scaled.low + whole.low));
  return FN(or_log_limit)(a, whole.high + low);
}

#if DOUBLED
INLINE T FN(log1p)(T a) {
  const T rounded = 1 + a, lost = (a - (rounded - 1)) / rounded;
  FN(pair) logarithm = FN(log_of)(rounded);
  T result = logarithm.high + (lost + fma(lost * -0.5, lost, logarithm.low));
  return a == 0 ? a : FN(or_log_limit)(rounded, result);
}
#else
INLINE T FN(log1p)(T a) { return log1p(a); }
#endif

INLINE MASK FN(is_whole)(T a) {
  const T rounder = (T)(DOUBLED ? 0x1p52f : 0x1p23f), size = fabs(a);
  return (size >= rounder) | ((size + rounder) - rounder == size);
}

INLINE T FN(power)(T a, T b) {
  const T size = fabs(a);
  FN(pair) logarithm = FN(log_of)(WIDEN(size));
  D limit = WIDEN(size == (T)(0) ? (T)(-INFINITY) : size);
  logarithm.high = (limit > 0) & (limit < INFINITY) ? logarithm.high : limit;
  FN(pair) exponent = FN(product)(logarithm.high, WIDEN(b));
  D low = fabs(exponent.high) < 800 ? fma(logarithm.low, WIDEN(b), exponent.low) : (D)(0);
  FN(growth)
  parts = FN(growth_of)(FN(within)(exponent.high, DOUBLED ? -800 : -200, DOUBLED ? 800 : 200), low);
  WHOLE first = DOUBLED ? parts.doublings >> 1 : (WHOLE)(0);
  T result = CONVERT(T, FN(blend)(parts, FN(sum)((D)(1), (D)(0)), (D)(1), (D)(1)) *
                            FN(two_to)(first) * FN(two_to)(parts.doublings - first));
  MASK whole = FN(is_whole)(b), odd = whole & !FN(is_whole)(b * (T)(0.5f));
  result = odd ? copysign(result, a) : result;
  result = (a < (T)(0)) & (size < (T)(INFINITY)) & !whole ? (T)(NAN) : result;
  return (b == (T)(0)) | (a == (T)(1)) | ((size == (T)(1)) & (fabs(b) == (T)(INFINITY))) ? (T)(1)
                                                                                         : result;
}

// The sine of `a` plus some quarter turns, or with `tangent` that over the cosine. |a| < 2^30.
INLINE T FN(circular)(T a, int quarters, bool tangent) {
  const double second_of_half_pi = 6.123233995736766e-17, third = -1.4973849048591698e-33;
  D x = WIDEN(a), rounded = fma(x, (D)(M_2_PI), (D)(ROUNDER)), back = ROUNDER - rounded;
  FN(pair) second = FN(product)(back, (D)(second_of_half_pi));
  FN(pair) reduced = FN(sum)(fma(back, (D)(M_PI_2), x), second.high);
  D rest = reduced.high, square = -(rest * rest), sine, cosine;
  if (DOUBLED) {
    D low = fma(back, (D)(third), second.low + reduced.low);
    sine = rest + fma(rest * square, FN(factorial_series)(square, 3, 8), low);
    cosine = 1 + fma(square, FN(factorial_series)(square, 2, 8), -(rest * low));
  } else {
    sine = rest * FN(factorial_series)(square, 1, 6);
    cosine = FN(factorial_series)(square, 0, 6);
  }
  WHOLE turn = AS(WHOLE, rounded) + quarters, swapped = (turn & 1) != 0;
  D result = swapped ? cosine : sine;
  result = tangent ? result / (swapped ? -sine : cosine) : (turn & 2) != 0 ? -result : result;
  return (a == (T)(0)) & (MASK)(-!quarters) ? a : CONVERT(T, result);
}

INLINE T FN(small_sin)(T a) { return FN(circular)(a, 0, false); }
INLINE T FN(small_cos)(T a) { return FN(circular)(a, 1, false); }
INLINE T FN(small_tan)(T a) { return FN(circular)(a, 0, true); }

#undef D
#undef WHOLE
#undef AS
#undef WIDEN
#undef DOUBLED
#undef LN2_REST
#undef ROUNDER
#undef SHRUNK
#undef UNLESS_TINY
