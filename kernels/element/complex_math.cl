// Roots, logarithms and the like for complex numbers, with C99's branch cuts.
#if BITS == 32
#define CONSTANT(name) ((R)(name##_F))
#else
#define CONSTANT(name) ((R)(name))
#endif

INLINE T FN(times_i)(T a) { return FN(complex)(PART_FN(negative)(a.im), a.re); }
INLINE T FN(over_i)(T a) { return FN(complex)(a.im, PART_FN(negative)(a.re)); }
INLINE T FN(scaled)(T a, R factor) { return FN(complex)(a.re * factor, a.im * factor); }
INLINE T FN(from_real)(R re) { return FN(complex)(re, (R)(0)); }

// A product in which an exact zero beats an infinity, so that real inputs stay real.
INLINE R FN(weighted)(R size, R share) {
  return share == (R)(0) ? share * copysign((R)(1), size) : size * share;
}

INLINE T FN(sign)(T a) {
  R length = FN(abs)(a);
  return FN(where)(FN(nonzero)(a), FN(complex)(a.re / length, a.im / length),
                   FN(from_real)((R)(0)));
}

INLINE T FN(sqrt)(T a) {
  R shrink = fmax(fabs(a.re), fabs(a.im)) > (R)(1) ? (R)(0.5f) : (R)(1);
  T small = FN(scaled)(a, shrink * shrink);
  R larger = sqrt((fabs(small.re) + FN(abs)(small)) * (R)(0.5f)) / shrink;
  R smaller = larger == (R)(0) ? (R)(0) : fabs(a.im) / (larger + larger);
  larger = fabs(a.im) == (R)(INFINITY) ? (R)(INFINITY) : larger;
  smaller = fabs(a.im) == (R)(INFINITY) ? (R)(INFINITY) : smaller;
  return FN(complex)(a.re < (R)(0) ? smaller : larger,
                     copysign(a.re < (R)(0) ? larger : smaller, a.im));
}

INLINE T FN(exp)(T a) {
  R size = PART_FN(exp)(a.re);
  return FN(complex)(size * PART_FN(cos)(a.im), FN(weighted)(size, PART_FN(sin)(a.im)));
}

INLINE T FN(expm1)(T a) {
  R half_sine = PART_FN(sin)(a.im * (R)(0.5f));
  return FN(complex)(PART_FN(expm1)(a.re) * PART_FN(cos)(a.im) - (R)(2) * half_sine * half_sine,
                     FN(weighted)(PART_FN(exp)(a.re), PART_FN(sin)(a.im)));
}

INLINE T FN(log)(T a) { return FN(complex)(PART_FN(log)(FN(abs)(a)), FN(angle)(a)); }
INLINE T FN(log2)(T a) { return FN(scaled)(FN(log)(a), CONSTANT(M_LOG2E)); }
INLINE T FN(log10)(T a) { return FN(scaled)(FN(log)(a), CONSTANT(M_LOG10E)); }

INLINE T FN(log1p)(T a) {
  T rounded = FN(log)(FN(complex)(a.re + (R)(1), a.im));
  R near_zero = (R)(0.5f) * PART_FN(log1p)(a.re * (a.re + (R)(2)) + a.im * a.im);
  return FN(complex)(FN(abs)(a) < (R)(0.5f) ? near_zero : rounded.re, rounded.im);
}

// Small whole exponents multiply out, which is exact where the logarithm is not.
INLINE T FN(power)(T a, T b) {
  T one = FN(from_real)((R)(1)), product = one, factor = a;
  R count = fabs(b.re);
  for (int bit = 0; bit < 7; bit++) {
    R halved = floor(count * (R)(0.5f));
    product =
        FN(where)(PART_FN(ne)(count, halved + halved), FN(multiply)(product, factor), product);
    factor = FN(square)(factor);
    count = halved;
  }
  product = FN(where)(PART_FN(lt)(b.re, (R)(0)), FN(divide)(one, product), product);
  T general = FN(exp)(FN(multiply)(b, FN(log)(a)));
  general = FN(where)(FN(nonzero)(a) | PART_FN(le)(b.re, (R)(0)), general, FN(from_real)((R)(0)));
  return FN(where)(TRUTH((b.im == (R)(0)) & (rint(b.re) == b.re) & (fabs(b.re) < (R)(100))),
                   product, general);
}

INLINE T FN(sinh)(T a) {
  return FN(complex)(PART_FN(sinh)(a.re) * PART_FN(cos)(a.im),
                     FN(weighted)(PART_FN(cosh)(a.re), PART_FN(sin)(a.im)));
}
INLINE T FN(cosh)(T a) {
  return FN(complex)(PART_FN(cosh)(a.re) * PART_FN(cos)(a.im),
                     FN(weighted)(PART_FN(sinh)(a.re), PART_FN(sin)(a.im)));
}

// Beyond 20 the result is 1 to within a rounding, and soon the squares would overflow.
INLINE T FN(tanh)(T a) {
  R across = PART_FN(sinh)(PART_FN(minimum)(fabs(a.re), (R)(20))), sine = PART_FN(sin)(a.im),
    cosine = PART_FN(cos)(a.im);
  R bottom = across * across + cosine * cosine;
  R fade = PART_FN(exp)((R)(-2) * PART_FN(maximum)(fabs(a.re) - (R)(20), (R)(0)));
  return FN(complex)(copysign(across * sqrt((R)(1) + across * across) / bottom, a.re),
                     sine * cosine / bottom * fade);
}

INLINE T FN(sin)(T a) { return FN(over_i)(FN(sinh)(FN(times_i)(a))); }
INLINE T FN(cos)(T a) { return FN(cosh)(FN(times_i)(a)); }
INLINE T FN(tan)(T a) { return FN(over_i)(FN(tanh)(FN(times_i)(a))); }

// Kahan's forms, from the roots of 1 - a and 1 + a, do not cancel near the cuts.
INLINE T FN(root_below)(T a) {
  return FN(sqrt)(FN(complex)((R)(1) - a.re, PART_FN(negative)(a.im)));
}
INLINE T FN(root_above)(T a) { return FN(sqrt)(FN(complex)((R)(1) + a.re, a.im)); }

INLINE T FN(asin)(T a) {
  T below = FN(root_below)(a), above = FN(root_above)(a);
  return FN(complex)(PART_FN(atan2)(a.re, below.re * above.re - below.im * above.im),
                     PART_FN(asinh)(below.re * above.im - below.im * above.re));
}

INLINE T FN(acos)(T a) {
  T below = FN(root_below)(a), above = FN(root_above)(a);
  return FN(complex)((R)(2) * PART_FN(atan2)(below.re, above.re),
                     PART_FN(asinh)(above.re * below.im - above.im * below.re));
}

INLINE T FN(atan)(T a) {
  T turned = FN(times_i)(a);
  return FN(scaled)(FN(over_i)(FN(subtract)(FN(log1p)(turned), FN(log1p)(FN(negative)(turned)))),
                    (R)(0.5f));
}

#undef CONSTANT
