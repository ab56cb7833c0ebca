// Converts lanes of another type to T.
#define FROM_KIND ${from_kind}
#define FROM_REAL VECTOR(${from_part})

INLINE T FN(cast_${from_suffix})(${from_type} a) {
#if FROM_KIND == KIND_COMPLEX
  FROM_REAL re = a.re, im = a.im;
#else
  FROM_REAL re = a, im = (FROM_REAL)(0);
#endif
#if KIND == KIND_BOOLEAN
  return nonzero_${from_suffix}(a);
#elif KIND == KIND_COMPLEX
  return FN(complex)(CONVERT(R, re), CONVERT(R, im));
#elif KIND == KIND_INTEGER && FROM_KIND >= KIND_REAL
  // Devices disagree on what is out of range, so it saturates, and NaN gives 0.
  const ELEMENT greatest = (ELEMENT)(~0ul >> (64 - BITS + SIGNED)), least = ~greatest;
  const FROM_REAL above = (FROM_REAL)((float)(1ul << (BITS - 1)) * (SIGNED ? 1 : 2));
  const FROM_REAL below = SIGNED ? -above : (FROM_REAL)(0);
  T whole = CONVERT(T, (re > below) & (re < above) ? re : (FROM_REAL)(0));
  return FN(where)(TRUTH(re >= above), (T)(greatest),
                   FN(where)(TRUTH(re <= below), (T)(least), whole));
#else
  return CONVERT(T, re);
#endif
}

#undef FROM_KIND
#undef FROM_REAL
