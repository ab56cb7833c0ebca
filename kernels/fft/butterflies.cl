// Forward transforms of a few points in registers. A point is one complex number on a GPU, and one
// from each of 16 transforms on a CPU.
typedef part_element_t real_t;
typedef point_element_t pair_t;

#define POINT point_fn(complex)
#define plus point_fn(add)
#define minus point_fn(subtract)
#define spread point_fn(splat)

#if CLANG_VECTORS && defined(__FMA__)
// The driver's fma takes a vector apart, which is slow to build.
INLINE part_t multiply_add(part_t a, part_t b, part_t c) {
#pragma OPENCL FP_CONTRACT ON
  return a * b + c;
}
#else
#define multiply_add fma
#endif

INLINE point_t times(point_t a, point_t b) {
  return POINT(multiply_add(a.re, b.re, -(a.im * b.im)), multiply_add(a.re, b.im, a.im * b.re));
}

INLINE point_t times_minus_i(point_t a) { return POINT(a.im, -a.re); }
INLINE point_t conjugate(point_t a) { return POINT(a.re, -a.im); }
INLINE point_t scaled(point_t a, pair_t gain) { return POINT(a.re * gain.x, a.im * gain.y); }
INLINE point_t zero_point(void) { return spread((pair_t)(0)); }

INLINE point_t add_multiple(point_t sum, point_t a, real_t factor) {
  return POINT(multiply_add(a.re, (part_t)(factor), sum.re),
               multiply_add(a.im, (part_t)(factor), sum.im));
}

// The root is a constant, so only one of these remains.
INLINE point_t times_root(point_t a, pair_t root) {
  if (root.y == 0) return root.x > 0 ? a : POINT(-a.re, -a.im);
  if (root.x == 0) return root.y < 0 ? times_minus_i(a) : POINT(-a.im, a.re);
  return times(a, spread(root));
}

INLINE void dft1(point_t *v) {}

INLINE void dft2(point_t *v) {
  point_t first = v[0];
  v[0] = plus(first, v[1]);
  v[1] = minus(first, v[1]);
}

// Points r and N - r meet the same cosine and opposite sines, which halves the products. `pairs` is
// BIN_PAIR for each k up to N / 2, since compilers refuse to unroll so long a loop.
#define PRIME_DFT(N, pairs)                                                                        \
  INLINE void dft##N(point_t *v) {                                                                 \
    point_t first = v[0], sums[N / 2], differences[N / 2], even, odd;                              \
    UNROLL for (int r = 1; r <= N / 2; r++) {                                                      \
      sums[r - 1] = plus(v[r], v[N - r]);                                                          \
      differences[r - 1] = times_minus_i(minus(v[r], v[N - r]));                                   \
      v[0] = plus(v[0], sums[r - 1]);                                                              \
    }                                                                                              \
    pairs                                                                                          \
  }

#define BIN_PAIR(N, k)                                                                             \
  even = add_multiple(first, sums[0], roots##N[k].x);                                              \
  odd = scaled(differences[0], (pair_t)(roots##N[k].y));                                           \
  UNROLL for (int r = 2; r <= N / 2; r++) {                                                        \
    even = add_multiple(even, sums[r - 1], roots##N[r * k % N].x);                                 \
    odd = add_multiple(odd, differences[r - 1], roots##N[r * k % N].y);                            \
  }                                                                                                \
  v[k] = minus(even, odd);                                                                         \
  v[N - k] = plus(even, odd);

// B transforms of A points, then A of B. Coprime factors need no roots between them (Good-Thomas).
#define COMPOSITE_DFT(N, A, B, COPRIME)                                                            \
  INLINE void dft##N(point_t *v) {                                                                 \
    point_t grid[N], column[A];                                                                    \
    UNROLL for (int b = 0; b < B; b++) {                                                           \
      UNROLL for (int a = 0; a < A; a++) column[a] = v[(a * B + b * (COPRIME ? A : 1)) % N];       \
      dft##A(column);                                                                              \
      UNROLL for (int a = 0; a < A; a++) grid[a * B + b] =                                         \
          times_root(column[a], roots##N[COPRIME ? 0 : a * b]);                                    \
    }                                                                                              \
    UNROLL for (int a = 0; a < A; a++) dft##B(grid + a * B);                                       \
    UNROLL for (int k = 0; k < N; k++) v[k] = grid[k % A * B + (COPRIME ? k % B : k / A)];         \
  }

${butterflies}
