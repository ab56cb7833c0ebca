// Integers, and booleans as 0 and 1. Nothing traps, and overflow wraps.
#include "element/vector.cl"

// Signed overflow is undefined, and a narrow scalar would be promoted to a signed int.
#if LANES == 1 && BITS < 32
#define UNSIGNED(x) ((uint)(x))
#else
#define UNSIGNED(x) CONVERT(VECTOR(u${mask}), x)
#endif

#if KIND == KIND_BOOLEAN
INLINE T FN(add)(T a, T b) { return a | b; }
INLINE T FN(invert)(T a) { return a ^ (T)(1); }
#else
INLINE T FN(add)(T a, T b) { return CONVERT(T, UNSIGNED(a) + UNSIGNED(b)); }
INLINE T FN(invert)(T a) { return ~a; }
#endif

INLINE T FN(subtract)(T a, T b) { return CONVERT(T, UNSIGNED(a) - UNSIGNED(b)); }
INLINE T FN(multiply)(T a, T b) { return CONVERT(T, UNSIGNED(a) * UNSIGNED(b)); }
INLINE T FN(negative)(T a) { return FN(subtract)((T)(0), a); }
INLINE T FN(abs)(T a) { return a < (T)(0) ? FN(negative)(a) : a; }
// Oclgrind turns a vector `condition ? 1 : 0` into 255, so this and safe_divisor call built-ins.
INLINE T FN(sign)(T a) { return clamp(a, (T)(-SIGNED), (T)(1)); }
INLINE T FN(bitwise_and)(T a, T b) { return a & b; }
INLINE T FN(bitwise_or)(T a, T b) { return a | b; }
INLINE T FN(bitwise_xor)(T a, T b) { return a ^ b; }

// A count below 0 or beyond the width shifts every bit out.
#define SHIFTS_OUT(count) (((count) < (T)(0)) | ((count) >= (T)(BITS)))

INLINE T FN(shift_left)(T a, T b) {
  return SHIFTS_OUT(b) ? (T)(0) : CONVERT(T, UNSIGNED(a) << UNSIGNED(b));
}

INLINE T FN(shift_right)(T a, T b) {
  return SHIFTS_OUT(b) ? (a < (T)(0) ? (T)(-1) : (T)(0)) : a >> b;
}

// Dividing by 0 traps on a CPU, and so does dividing the least integer by -1.
INLINE T FN(safe_divisor)(T b) {
  return select(b, (T)(1), CONVERT(MASK, (b == (T)(0)) | (b == (T)(-SIGNED))));
}

#if CLANG_VECTORS && BITS == 8
// Multiplies by 65535 / |b|, which a loop finds once if b is constant. A negative ratio rounds down
// as the complement of a positive one.
INLINE T FN(floored_quotient)(T a, T b) {
  typedef VECTOR(int) whole_t;
  const T negative = (a != (T)(0)) & ((T)(a ^ b) < (T)(0)) ? (T)(-1) : (T)(0);
  const whole_t top = CONVERT(whole_t, CONVERT(VECTOR(uchar), FN(add)(FN(abs)(a), negative)));
  const whole_t inverse = CONVERT(whole_t, 65535.5f / fabs(CONVERT(VECTOR(float), b)));
  return CONVERT(T, (top + 1) * inverse >> 16) ^ negative;
}
#else
INLINE T FN(floored_quotient)(T a, T b) {
#if CLANG_VECTORS && (BITS < 32 || (LANES > 1 && HAS_FP64))
  // A CPU divides only floats in vectors. Half a unit keeps the quotient clear of whole numbers by
  // more than its rounding errors.
#if BITS < 32
  typedef VECTOR(float) real_t;
  typedef VECTOR(int) whole_t;
#else
  typedef VECTOR(double) real_t;
  typedef VECTOR(long) whole_t;
#endif
  const real_t top = CONVERT(real_t, a), bottom = CONVERT(real_t, b);
  if (BITS < 64 || !any(fabs(top) > 0x1p48f)) {
    real_t ratio = (top + (bottom < 0 ? (real_t)(-0.5f) : (real_t)(0.5f))) * (1 / bottom);
    whole_t whole = CONVERT(whole_t, ratio);
    return CONVERT(T, SIGNED ? (ratio < 0 ? whole - 1 : whole) : whole);
  }
#endif
  T quotient = a / b;
#if SIGNED
  quotient = (quotient * b != a) & ((a ^ b) < (T)(0)) ? quotient - (T)(1) : quotient;
#endif
  return quotient;
}
#endif

INLINE T FN(floor_divide)(T a, T b) {
  T quotient = FN(floored_quotient)(a, FN(safe_divisor)(b));
#if SIGNED
  quotient = b == (T)(-1) ? FN(negative)(a) : quotient;
#endif
  return b == (T)(0) ? (T)(0) : quotient;
}

INLINE T FN(modulo)(T a, T b) {
  T divisor = FN(safe_divisor)(b);
  return FN(subtract)(a, FN(multiply)(FN(floored_quotient)(a, divisor), divisor));
}

INLINE T FN(floor)(T a) { return a; }
INLINE T FN(ceil)(T a) { return a; }
INLINE T FN(round)(T a) { return a; }
INLINE BOOLS FN(isinf)(T a) { return (BOOLS)(0); }
INLINE BOOLS FN(isfinite)(T a) { return (BOOLS)(1); }

INLINE T FN(position)(index_t i, bool aligned) {
  return FN(add)((T)((ELEMENT)i), FN(lane_numbers)());
}

#undef UNSIGNED
#undef SHIFTS_OUT
