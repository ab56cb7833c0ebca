// Exponentials and normals from NVIDIA's special-function unit.
#define APPROXIMATE(name, type, holder)                                                            \
  INLINE T FN(approximate_##name)(T x) {                                                           \
    ELEMENT each[LANES];                                                                           \
    FN(unpack)(x, each);                                                                           \
    UNROLL for (int lane = 0; lane < LANES; lane++) asm(                                           \
        #name ".approx.ftz." type " %0, %1;" : "=" holder(each[lane]) : holder(each[lane]));       \
    return FN(pack)(each);                                                                         \
  }

#if BITS == 32
APPROXIMATE(lg2, "f32", "f")
APPROXIMATE(sqrt, "f32", "f")
APPROXIMATE(sin, "f32", "f")
APPROXIMATE(cos, "f32", "f")

// The unit's error is absolute, so a series takes over where the logarithm is small.
INLINE T FN(quick_exponential_of)(WORDS word) {
  T unit = FN(open_unit_of)(word), gap = 1 - unit;
  T series = gap * fma(gap, fma(gap, (T)(0.337f), (T)(0.5f)), (T)(1));
  return gap < 0x1p-5f ? series : -LN2 * FN(approximate_lg2)(unit);
}

INLINE T FN(quick_normal_of)(FN(polar) polar) {
  T angle = FN(radians_of)(polar.angle);
  return FN(approximate_sqrt)(2 * FN(quick_exponential_of)(polar.radius)) *
         (polar.is_second ? FN(approximate_sin)(angle) : FN(approximate_cos)(angle));
}
#else
// These give about 20 bits, and one cubic step then does for a division or a square root.
APPROXIMATE(rcp, "f64", "d")
APPROXIMATE(rsqrt, "f64", "d")

INLINE T FN(quick_exponential_of)(WORDS word) {
  T doublings, near_one = FN(near_one)(FN(open_unit_of)(word), &doublings);
  T inverse = FN(approximate_rcp)(near_one + 1), s = (near_one - 1) * inverse;
  T error = fma(-(near_one + 1), inverse, (T)(1));
  return -FN(log_of_parts)(fma(s, fma(error, error, error), s), doublings);
}

INLINE T FN(quick_normal_of)(FN(polar) polar) {
  T square = 2 * FN(quick_exponential_of)(polar.radius), inverse = FN(approximate_rsqrt)(square);
  T root = square * inverse, error = fma(-root, inverse, (T)(1));
  return fma(root * error, fma(error, (T)(0.375), (T)(0.5)), root) * FN(wave_of)(polar);
}
#endif

#undef APPROXIMATE
