// Draws that need no floating point. T is uint32 or uint64.
#include "random/words.cl"

INLINE T FN(random_bits)(DRAW) { return FN(words)(SOURCE, 0, 1); }

#if BITS == 32
// `chance` is the probability times 2^63, so that 1 fits. Its low half is needed only for a tie.
INLINE BOOLS FN(random_bernoulli)(DRAW, VECTOR(ulong) chance) {
  T high = VECTOR(convert_uint)(chance >> 32), first = FN(words)(SOURCE, 0, 2) >> 1;
  if (FN(any_lane)(first == high))
    high = FN(words)(SOURCE, 1, 2) < VECTOR(convert_uint)(chance) ? high + (T)(1) : high;
  return TRUTH(first < high);
}
#else
// The high half of a product, from the 32-bit products that vector units have.
INLINE T FN(high_product)(T a, T b) {
#if CPU_SHAPED
  const T low = (T)(0xFFFFFFFFul);
  T inner = (a >> 32) * (b & low) + ((a & low) * (b & low) >> 32);
  T outer = (a & low) * (b >> 32) + (inner & low);
  return (a >> 32) * (b >> 32) + (inner >> 32) + (outer >> 32);
#else
  return mul_hi(a, b);
#endif
}

// Lemire's method: word * count / 2^64, without the words that would favour some values.
INLINE T FN(random_integers)(DRAW, T low, T high) {
  T count = high - low + (T)(1), word = FN(words)(SOURCE, 0, TURNS);
  if (FN(any_lane)(word * count < count)) {
    T excess = FN(modulo)(-count, count);
    NO_UNROLL for (uint turn = 1; turn < TURNS && FN(any_lane)(word * count < excess); turn++)
        word = word * count < excess ? FN(words)(SOURCE, turn, TURNS) : word;
  }
  return low + (count == (T)(0) ? word : FN(high_product)(word, count));
}

#include "random/permutation.cl"
#endif

#include "random/close.cl"
