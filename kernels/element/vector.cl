// What integers and reals share: lanes that are one OpenCL vector.
#if LANES == 1
INLINE T FN(pack)(const ELEMENT *elements) { return *elements; }
INLINE void FN(unpack)(T lanes, ELEMENT *elements) { *elements = lanes; }
INLINE T FN(read)(global const ELEMENT *at, bool aligned) { return *at; }
INLINE void FN(write)(global ELEMENT *at, bool aligned, T lanes) { *at = lanes; }
#elif CLANG_VECTORS
typedef T __attribute__((aligned(BITS / 8))) FN(unaligned);
INLINE T FN(pack)(const ELEMENT *elements) { return *(const FN(unaligned) *)elements; }
INLINE void FN(unpack)(T lanes, ELEMENT *elements) { *(FN(unaligned) *)elements = lanes; }
INLINE T FN(read)(global const ELEMENT *at, bool aligned) {
  return *(global const FN(unaligned) *)at;
}
INLINE void FN(write)(global ELEMENT *at, bool aligned, T lanes) {
  *(global FN(unaligned) *)at = lanes;
}
#else
INLINE T FN(pack)(const ELEMENT *elements) { return VECTOR(vload)(0, elements); }
INLINE void FN(unpack)(T lanes, ELEMENT *elements) { VECTOR(vstore)(lanes, 0, elements); }

INLINE T FN(read)(global const ELEMENT *at, bool aligned) {
  return aligned ? *(global const T *)at : VECTOR(vload)(0, at);
}

INLINE void FN(write)(global ELEMENT *at, bool aligned, T lanes) {
  if (aligned)
    *(global T *)at = lanes;
  else
    VECTOR(vstore)(lanes, 0, at);
}
#endif

INLINE T FN(splat)(ELEMENT element) { return (T)(element); }
INLINE T FN(where)(BOOLS condition, T a, T b) {
  return CONVERT(MASK, condition) != (MASK)(0) ? a : b;
}

// 0, 1, 2...
INLINE T FN(lane_numbers)(void) {
  ELEMENT numbers[LANES];
  UNROLL for (int lane = 0; lane < LANES; lane++) numbers[lane] = lane;
  return FN(pack)(numbers);
}

INLINE BOOLS FN(eq)(T a, T b) { return TRUTH(a == b); }
INLINE BOOLS FN(ne)(T a, T b) { return TRUTH(a != b); }
INLINE BOOLS FN(lt)(T a, T b) { return TRUTH(a < b); }
INLINE BOOLS FN(le)(T a, T b) { return TRUTH(a <= b); }
INLINE BOOLS FN(gt)(T a, T b) { return TRUTH(a > b); }
INLINE BOOLS FN(ge)(T a, T b) { return TRUTH(a >= b); }
INLINE BOOLS FN(nonzero)(T a) { return TRUTH(a != (T)(0)); }
INLINE BOOLS FN(isnan)(T a) { return TRUTH(a != a); }

// NaN wins.
INLINE T FN(minimum)(T a, T b) { return a != a ? a : a < b ? a : b; }
INLINE T FN(maximum)(T a, T b) { return a != a ? a : a > b ? a : b; }

INLINE T FN(real)(T a) { return a; }
INLINE T FN(imag)(T a) { return (T)(0); }
INLINE T FN(conj)(T a) { return a; }

#include "element/access.cl"
