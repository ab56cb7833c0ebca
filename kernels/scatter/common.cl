// What the two ways of scattering share.
#define LANES values_LANES

// The offsets from element i, with negative ones after the `count` that exist.
INLINE offsets_t offsets_within(index_t i, index_t count, HOLES) {
  return offsets_fn(first_lanes)(count, offsets(i), (offsets_t)(LONG_MIN / 2));
}

// Whether the offsets are those of one vector, as they are along a row.
INLINE bool are_neighbours(const long *at) {
  if (LANES == 1 || at[LANES - 1] - at[0] != LANES - 1) return false;
  long strays = 0;
  UNROLL for (int lane = 1; lane < LANES; lane++) strays |= at[lane] - at[0] - lane;
  return !strays;
}
