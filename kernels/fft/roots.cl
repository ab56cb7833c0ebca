// What passes share with the untangling of long real transforms.
#include "fft/butterflies.cl"

// A long transform's roots are products of a fine and a coarse one, which keeps their table short.
INLINE pair_t long_root(global const pair_t *roots, uint fine_bits, index_t power) {
  pair_t a = roots[power & ((1u << fine_bits) - 1)];
  pair_t b = roots[(1u << fine_bits) + (power >> fine_bits)];
  return (pair_t)(fma(a.x, b.x, -(a.y * b.y)), fma(a.x, b.y, a.y * b.x));
}

// Turns points k and length - k of a halved transform into twice those bins of the real one. On
// conjugated bins it is its own way back.
INLINE void untangle(point_t *low, point_t *high, point_t half_root) {
  point_t even = plus(*low, conjugate(*high));
  point_t odd = times(minus(*low, conjugate(*high)), half_root);
  *low = plus(even, odd);
  *high = conjugate(minus(even, odd));
}

// The first and last bins of a real signal have no imaginary part, whatever they hold.
INLINE void tangle(point_t *low, point_t *high, point_t half_root, bool ends) {
  *low = POINT(low->re, ends ? (part_t)(0) : -low->im);
  *high = POINT(high->re, ends ? (part_t)(0) : -high->im);
  untangle(low, high, half_root);
}
