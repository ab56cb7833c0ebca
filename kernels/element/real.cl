// Floats and doubles.
#include "element/vector.cl"

#define AS_REAL(x) PASTE(as_, T)(x)
#define AS_MASK(x) PASTE(as_, MASK)(x)
#define SIGN_BIT AS_MASK((T)(-0.0f))

INLINE T FN(add)(T a, T b) { return a + b; }
INLINE T FN(subtract)(T a, T b) { return a - b; }
INLINE T FN(multiply)(T a, T b) { return a * b; }
INLINE T FN(divide)(T a, T b) { return a / b; }
INLINE T FN(square)(T a) { return a * a; }
INLINE T FN(negative)(T a) { return AS_REAL(AS_MASK(a) ^ SIGN_BIT); }
INLINE T FN(abs)(T a) { return fabs(a); }
INLINE T FN(sign)(T a) { return a > (T)(0) ? (T)(1) : a < (T)(0) ? (T)(-1) : a == a ? (T)(0) : a; }
INLINE T FN(floor)(T a) { return floor(a); }
INLINE T FN(ceil)(T a) { return ceil(a); }
INLINE T FN(round)(T a) { return rint(a); }
INLINE T FN(sqrt)(T a) { return sqrt(a); }
INLINE T FN(floor_divide)(T a, T b) { return floor(a / b); }
INLINE BOOLS FN(isinf)(T a) { return TRUTH(fabs(a) == (T)(INFINITY)); }
INLINE BOOLS FN(isfinite)(T a) { return TRUTH(fabs(a) < (T)(INFINITY)); }

INLINE T FN(modulo)(T a, T b) {
  T remainder = fmod(a, b);
  return (remainder != (T)(0)) & ((remainder < (T)(0)) != (b < (T)(0))) ? remainder + b : remainder;
}

// A driver's pow may miss by an ulp, which shows in 3 ^ 3.
INLINE T FN(power)(T a, T b) {
  T result = pow(a, b);
  return (rint(a) == a) & (rint(b) == b) & (b >= (T)(0)) ? rint(result) : result;
}

// Scaling by a power of two keeps the squares in range, at a fraction of the built-in's cost.
INLINE T FN(hypot)(T a, T b) {
#if BITS == 32
  const T large = (T)(0x1p50f), small = (T)(0x1p-50f), up = (T)(0x1p90f), down = (T)(0x1p-90f);
#else
  const T large = (T)(0x1p500), small = (T)(0x1p-500), up = (T)(0x1p600), down = (T)(0x1p-600);
#endif
  T x = fabs(a), y = fabs(b), larger = x > y ? x : y;
  T scale = larger > large ? down : larger < small ? up : (T)(1);
  T unscale = larger > large ? up : larger < small ? down : (T)(1);
  T length = sqrt(fma(x * scale, x * scale, (y * scale) * (y * scale))) * unscale;
  return (x == (T)(INFINITY)) | (y == (T)(INFINITY)) ? (T)(INFINITY) : length;
}

INLINE T FN(exp)(T a) { return exp(a); }
INLINE T FN(expm1)(T a) { return expm1(a); }
INLINE T FN(log)(T a) { return log(a); }
INLINE T FN(log1p)(T a) { return log1p(a); }
INLINE T FN(log2)(T a) { return log2(a); }
INLINE T FN(log10)(T a) { return log10(a); }
INLINE T FN(sin)(T a) { return sin(a); }
INLINE T FN(cos)(T a) { return cos(a); }
INLINE T FN(tan)(T a) { return tan(a); }
INLINE T FN(asin)(T a) { return asin(a); }
INLINE T FN(acos)(T a) { return acos(a); }
INLINE T FN(atan)(T a) { return atan(a); }
INLINE T FN(atan2)(T a, T b) { return atan2(a, b); }
INLINE T FN(sinh)(T a) { return sinh(a); }
INLINE T FN(cosh)(T a) { return cosh(a); }
INLINE T FN(tanh)(T a) { return tanh(a); }
INLINE T FN(erf)(T a) { return erf(a); }
INLINE T FN(angle)(T a) { return atan2((T)(0), a); }

#undef AS_REAL
#undef AS_MASK
#undef SIGN_BIT
