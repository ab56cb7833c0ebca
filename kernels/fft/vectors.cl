// What the passes for CPUs share: moving vectors of 16 lanes about.
#include "fft/pass.cl"

#define LANES 16
#define CAPACITY ${capacity}
#define MOST_PRIME ${most_prime}

// A CPU's driver compiles a kernel several times over, but a function that it calls only once.
#define OUT_OF_LINE static __attribute__((noinline))

#if CLANG_VECTORS
typedef part_t __attribute__((aligned(sizeof(real_t)))) loose_t;
INLINE part_t get_lanes(local const real_t *at) { return *(local const loose_t *)at; }
INLINE void put_lanes(local real_t *at, part_t lanes) { *(local loose_t *)at = lanes; }
#else
INLINE part_t get_lanes(local const real_t *at) { return vload16(0, at); }
INLINE void put_lanes(local real_t *at, part_t lanes) { vstore16(lanes, 0, at); }
#endif

// Dealing the elements into evens and odds rotates their index by a bit. Four deals swap its
// halves.
INLINE void transpose_vectors(part_t *v) {
  UNROLL for (int deal = 0; deal < 4; deal++) {
    part_t dealt[LANES];
    UNROLL for (int i = 0; i < LANES / 2; i++) {
      dealt[i] = part_fn(evens)(v[2 * i], v[2 * i + 1]);
      dealt[i + LANES / 2] = part_fn(odds)(v[2 * i], v[2 * i + 1]);
    }
    UNROLL for (int i = 0; i < LANES; i++) v[i] = dealt[i];
  }
}

// Lanes beyond `count` or the line's end hold zeros, which are never slow.
INLINE load_t load_across(line_t line, index_t at, uint count, HOLES) {
  const load_t zero = load_fn(splat)((load_element_t)(0));
  if (at >= line.room || count == 0) return zero;
  load_t lanes = load(line.start + at);
  index_t given = min(line.room - at, (index_t)count);
  return given < LANES ? load_fn(first_lanes)(given, lanes, zero) : lanes;
}
