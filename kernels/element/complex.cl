// Complex numbers: interleaved in memory, and a vector of each part in lanes.
typedef struct {
  R re, im;
} T;

INLINE T FN(complex)(R re, R im) {
  T z;
  z.re = re;
  z.im = im;
  return z;
}

INLINE T FN(splat)(ELEMENT element) { return FN(complex)((R)(element.x), (R)(element.y)); }

INLINE T FN(pack)(const ELEMENT *elements) {
  PART re[LANES], im[LANES];
  UNROLL for (int lane = 0; lane < LANES; lane++) {
    re[lane] = elements[lane].x;
    im[lane] = elements[lane].y;
  }
  return FN(complex)(PART_FN(pack)(re), PART_FN(pack)(im));
}

INLINE void FN(unpack)(T lanes, ELEMENT *elements) {
  PART re[LANES], im[LANES];
  PART_FN(unpack)(lanes.re, re);
  PART_FN(unpack)(lanes.im, im);
  UNROLL for (int lane = 0; lane < LANES; lane++) elements[lane] = (ELEMENT)(re[lane], im[lane]);
}

#if LANES == 1
INLINE T FN(read)(global const ELEMENT *at, bool aligned) { return FN(splat)(*at); }
INLINE void FN(write)(global ELEMENT *at, bool aligned, T z) { *at = (ELEMENT)(z.re, z.im); }
#elif LANES == 2
INLINE T FN(read)(global const ELEMENT *at, bool aligned) {
  PASTE(PART, 4)
  both = aligned ? *(global const PASTE(PART, 4) *)at : (PASTE(PART, 4))(at[0], at[1]);
  return FN(complex)(both.even, both.odd);
}

INLINE void FN(write)(global ELEMENT *at, bool aligned, T z) {
  ELEMENT first = (ELEMENT)(z.re.x, z.im.x), second = (ELEMENT)(z.re.y, z.im.y);
  if (aligned) {
    *(global PASTE(PART, 4) *)at = (PASTE(PART, 4))(first, second);
  } else {
    at[0] = first;
    at[1] = second;
  }
}
#else
INLINE T FN(read)(global const ELEMENT *at, bool aligned) {
  R low = PART_FN(read)((global const PART *)at, aligned);
  R high = PART_FN(read)((global const PART *)at + LANES, aligned);
  return FN(complex)(PART_FN(evens)(low, high), PART_FN(odds)(low, high));
}

INLINE void FN(write)(global ELEMENT *at, bool aligned, T z) {
  R low = PART_FN(zip_low)(z.re, z.im), high = PART_FN(zip_high)(z.re, z.im);
  PART_FN(write)((global PART *)at, aligned, low);
  PART_FN(write)((global PART *)at + LANES, aligned, high);
}
#endif

INLINE T FN(where)(BOOLS condition, T a, T b) {
  return FN(complex)(PART_FN(where)(condition, a.re, b.re), PART_FN(where)(condition, a.im, b.im));
}

#include "element/access.cl"

INLINE R FN(real)(T a) { return a.re; }
INLINE R FN(imag)(T a) { return a.im; }
INLINE R FN(abs)(T a) { return PART_FN(hypot)(a.re, a.im); }
INLINE R FN(angle)(T a) { return PART_FN(atan2)(a.im, a.re); }
INLINE T FN(conj)(T a) { return FN(complex)(a.re, PART_FN(negative)(a.im)); }
INLINE T FN(negative)(T a) { return FN(complex)(PART_FN(negative)(a.re), PART_FN(negative)(a.im)); }
INLINE T FN(round)(T a) { return FN(complex)(rint(a.re), rint(a.im)); }
INLINE T FN(add)(T a, T b) { return FN(complex)(a.re + b.re, a.im + b.im); }
INLINE T FN(subtract)(T a, T b) { return FN(complex)(a.re - b.re, a.im - b.im); }

INLINE T FN(multiply)(T a, T b) {
  return FN(complex)(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

INLINE T FN(square)(T a) { return FN(multiply)(a, a); }

INLINE BOOLS FN(nonzero)(T a) { return PART_FN(nonzero)(a.re) | PART_FN(nonzero)(a.im); }
INLINE BOOLS FN(isnan)(T a) { return PART_FN(isnan)(a.re) | PART_FN(isnan)(a.im); }
INLINE BOOLS FN(isinf)(T a) { return PART_FN(isinf)(a.re) | PART_FN(isinf)(a.im); }
INLINE BOOLS FN(isfinite)(T a) { return PART_FN(isfinite)(a.re) & PART_FN(isfinite)(a.im); }

// Smith's method: dividing through by the divisor's larger part keeps the products in range.
INLINE T FN(divide)(T a, T b) {
  BOOLS upright = PART_FN(ge)(fabs(b.re), fabs(b.im));
  T top = FN(where)(upright, a, FN(complex)(a.im, -a.re));
  T bottom = FN(where)(upright, b, FN(complex)(b.im, -b.re));
  R ratio = bottom.im / bottom.re, scale = bottom.re + bottom.im * ratio;
  BOOLS divisible = FN(nonzero)(b);
  top = FN(where)(divisible, FN(complex)(top.re + top.im * ratio, top.im - top.re * ratio), a);
  scale = PART_FN(where)(divisible, scale, (R)(0));
  return FN(complex)(top.re / scale, top.im / scale);
}

// Ordered by real, then imaginary part. A NaN in either part leaves two numbers unordered.
INLINE BOOLS FN(eq)(T a, T b) { return TRUTH((a.re == b.re) & (a.im == b.im)); }
INLINE BOOLS FN(ne)(T a, T b) { return FN(eq)(a, b) ^ (BOOLS)(1); }

INLINE BOOLS FN(lt)(T a, T b) {
  return TRUTH(((a.re < b.re) & (a.im == a.im) & (b.im == b.im)) |
               ((a.re == b.re) & (a.im < b.im)));
}

INLINE BOOLS FN(le)(T a, T b) { return FN(lt)(a, b) | FN(eq)(a, b); }
INLINE BOOLS FN(gt)(T a, T b) { return FN(lt)(b, a); }
INLINE BOOLS FN(ge)(T a, T b) { return FN(le)(b, a); }
INLINE T FN(minimum)(T a, T b) { return FN(where)(FN(lt)(a, b) | FN(isnan)(a), a, b); }
INLINE T FN(maximum)(T a, T b) { return FN(where)(FN(gt)(a, b) | FN(isnan)(a), a, b); }
