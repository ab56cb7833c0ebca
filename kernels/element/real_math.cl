// The driver's maths functions, guarded so that no lane's result depends on its neighbours.

#if LANES == 1
#define ANY(comparison) (comparison)
#else
#define ANY(comparison) any(comparison)
#endif

#if POCL && HAS_FP64
#include "element/pocl_math.cl"
#else
INLINE T FN(expm1)(T a) { return expm1(a); }

// NVIDIA's own takes half as long again for doubles.
INLINE T FN(sinh)(T a) {
  if (BITS == 32 || !INLINE_PTX) return sinh(a);
  T grown = expm1(fabs(a)), result = copysign((T)(0.5f) * (grown + grown / (grown + (T)(1))), a);
  if (ANY(fabs(a) > (T)(700))) result = fabs(a) > (T)(700) ? sinh(a) : result;
  return result;
}

INLINE T FN(cosh)(T a) { return cosh(a); }
INLINE T FN(log1p)(T a) { return log1p(a); }
INLINE T FN(log2)(T a) { return log2(a); }

// A driver's pow may miss by an ulp, which shows in 3 ^ 3.
INLINE T FN(power)(T a, T b) {
  T result = pow(a, b);
  return (rint(a) == a) & (rint(b) == b) & (b >= (T)(0)) ? rint(result) : result;
}
#endif

#if POCL && HAS_FP64
#define OF_SMALL_ANGLE(f, own, a) FN(own)(a)
#else
#define OF_SMALL_ANGLE(f, own, a) f(a)
#endif

// In PoCL, one large angle in a vector spoils the small ones.
#if POCL
#define OF_ANGLE(f, a)                                                                             \
  MASK large = !(fabs(a) < (T)(BITS == 32 ? 0x1p23f : 0x1p30f));                                   \
  T small = large ? (T)(0) : a, result = OF_SMALL_ANGLE(f, small_##f, small);                      \
  if (ANY(large)) result = large ? f(a) : result;                                                  \
  return result
#else
#define OF_ANGLE(f, a) return f(a)
#endif

INLINE T FN(sin)(T a) { OF_ANGLE(sin, a); }
INLINE T FN(cos)(T a) { OF_ANGLE(cos, a); }
INLINE T FN(tan)(T a) { OF_ANGLE(tan, a); }
INLINE T FN(exp)(T a) { return exp(a); }
INLINE T FN(log)(T a) { return log(a); }
INLINE T FN(log10)(T a) { return log10(a); }
INLINE T FN(asin)(T a) { return asin(a); }
INLINE T FN(acos)(T a) { return acos(a); }
INLINE T FN(atan)(T a) { return atan(a); }
INLINE T FN(tanh)(T a) { return tanh(a); }
INLINE T FN(asinh)(T a) { return asinh(a); }
#if INLINE_PTX && BITS == 64 && LANES == 2
// One copy of this long function is faster than two.
INLINE T FN(erf)(T a) {
  NO_UNROLL for (int lane = 0; lane < LANES; lane++) a = (T)(a.y, erf(a.x));
  return a;
}
#else
INLINE T FN(erf)(T a) { return erf(a); }
#endif
INLINE T FN(atan2)(T a, T b) { return atan2(a, b); }
INLINE T FN(angle)(T a) { return FN(atan2)((T)(0), a); }

// a ^ 0.5, which is not the square root at -0 and -infinity.
INLINE T FN(half_power)(T a) { return a == (T)(-INFINITY) ? (T)(INFINITY) : sqrt(a + (T)(0)); }

INLINE T FN(cube)(T a) { return a * a * a; }

// What is left of `size` after whole multiples of `unit`, exactly, if fewer than 2^22 fit.
INLINE T FN(left_over)(T size, T unit) {
  T rest = fma(-floor(size / unit), unit, size);
  return size < unit ? size : rest < (T)(0) ? rest + unit : rest;
}

// Not the driver's fmod, which is slow, and in PoCL can loop for ever.
INLINE T FN(modulo)(T a, T b) {
  const T step = (T)(0x1p20f);
  T unit = fabs(b), rest = (fabs(a) < (T)(INFINITY)) & (unit > (T)(0)) ? fabs(a) : (T)(NAN);
  while (ANY(rest > unit * step)) {
    T coarse = unit;
    while (ANY(rest > coarse * step)) coarse = rest > coarse * step ? coarse * step : coarse;
    rest = FN(left_over)(rest, coarse);
  }
  rest = copysign(FN(left_over)(rest, unit), a);
  return (rest != (T)(0)) & ((rest < (T)(0)) != (b < (T)(0))) ? rest + b : rest;
}

#undef ANY
#undef OF_ANGLE
#undef OF_SMALL_ANGLE
