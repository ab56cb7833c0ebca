// Floats and doubles.
#include "element/vector.cl"

#define AS_REAL(x) PASTE(as_, T)(x)
#define AS_MASK(x) PASTE(as_, MASK)(x)
#define SIGN_BIT AS_MASK((T)(-0.0f))

// Deals the lanes of two vectors apart, and zips them together. Clang makes one instruction of a
// whole shuffle, but several of one that goes through halves.
#if CLANG_VECTORS && LANES == 16
#define DEALT(k) k, k + 2, k + 4, k + 6, k + 8, k + 10, k + 12, k + 14
#define ZIPPED(k) k, k + 16, k + 1, k + 17, k + 2, k + 18, k + 3, k + 19
INLINE T FN(evens)(T a, T b) { return __builtin_shufflevector(a, b, DEALT(0), DEALT(16)); }
INLINE T FN(odds)(T a, T b) { return __builtin_shufflevector(a, b, DEALT(1), DEALT(17)); }
INLINE T FN(zip_low)(T a, T b) { return __builtin_shufflevector(a, b, ZIPPED(0), ZIPPED(4)); }
INLINE T FN(zip_high)(T a, T b) { return __builtin_shufflevector(a, b, ZIPPED(8), ZIPPED(12)); }
#undef DEALT
#undef ZIPPED
#elif LANES > 2
INLINE T FN(evens)(T a, T b) { return (T)(a.even, b.even); }
INLINE T FN(odds)(T a, T b) { return (T)(a.odd, b.odd); }

INLINE T FN(zip_low)(T a, T b) {
  T zipped = a;
  zipped.even = a.lo;
  zipped.odd = b.lo;
  return zipped;
}

INLINE T FN(zip_high)(T a, T b) { return FN(zip_low)((T)(a.hi, a.hi), (T)(b.hi, b.hi)); }
#endif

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

#if INLINE_PTX && BITS == 32 && LANES == 1
// The steps of NVIDIA's correctly rounded root, without its branch for extreme numbers.
INLINE T FN(ordinary_sqrt)(T a) {
  T inverse;
  __asm__("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(a));
  T root = a * inverse;
  return fma(fma(-root, root, a), inverse * 0.5f, root);
}
#else
INLINE T FN(ordinary_sqrt)(T a) { return sqrt(a); }
#endif

// Scaling by a power of two keeps the squares in range, at a fraction of the built-in's cost.
INLINE T FN(hypot)(T a, T b) {
#if BITS == 32
  const T large = (T)(0x1p50f), small = (T)(0x1p-50f), up = (T)(0x1p90f), down = (T)(0x1p-90f);
#else
  const T large = (T)(0x1p500), small = (T)(0x1p-500), up = (T)(0x1p600), down = (T)(0x1p-600);
#endif
#if LANES == 1
  // Most numbers need no scaling, and get the same value sooner.
  T square = fma(a, a, b * b);
  if (square > 4 * small * small && square < large * large) return FN(ordinary_sqrt)(square);
#endif
  T x = fabs(a), y = fabs(b), larger = x > y ? x : y;
  T scale = larger > large ? down : larger < small ? up : (T)(1);
  T unscale = larger > large ? up : larger < small ? down : (T)(1);
  T length = sqrt(fma(x * scale, x * scale, (y * scale) * (y * scale))) * unscale;
  return (x == (T)(INFINITY)) | (y == (T)(INFINITY)) ? (T)(INFINITY) : length;
}

#include "element/real_math.cl"

#undef AS_REAL
#undef AS_MASK
#undef SIGN_BIT
