// Stores or adds values at offsets, first to last. Each group owns a range of the target and goes
// through all the values. It queues its own, so that their places are on the way from memory.
#include "scatter/common.cl"

#define QUEUE (4 * LANES)

INLINE void apply(global values_element_t *target, const index_t *places,
                  const values_element_t *elements, uint count) {
  NO_UNROLL for (uint k = 0; k < count; k++) {
    global values_element_t *to = target + places[k];
    one_t value = one_fn(splat)(elements[k]);
    one_fn(write)(to, false, ${adds} ? one_fn(add)(one_fn(read)(to, false), value) : value);
  }
}

KERNEL scatter_in_order(global values_element_t *target, index_t size, index_t lowest,
                        index_t range, HOLES) {
  const ulong own = lowest + (ulong)GROUP_ID * range;
  index_t places[QUEUE + LANES];
  values_element_t queued[QUEUE + LANES];
  uint count = 0;
  NO_UNROLL for (index_t i = 0; i < size; i += LANES) {
    long at[LANES];
    values_element_t elements[LANES];
    offsets_fn(unpack)(offsets_within(i, size - i, PASS_HOLES), at);
    bool owns_first = at[0] - own < range, owns_last = at[LANES - 1] - own < range;
    bool one_vector = are_neighbours(at) && owns_first == owns_last;
    if (one_vector && !owns_first) continue;
    if (one_vector || count >= QUEUE) {
      apply(target, places, queued, count);
      count = 0;
    }
    values_t lanes = values(i);
    if (one_vector) {
      global values_element_t *to = target + at[0];
      values_fn(write)(to, false,
                       ${adds} ? values_fn(add)(values_fn(read)(to, false), lanes) : lanes);
      continue;
    }
    values_fn(unpack)(lanes, elements);
    UNROLL for (int lane = 0; lane < LANES; lane++) {
      bool owns = at[lane] - own < range;
      PREFETCH(target + (at[lane] & -(long)owns));
      places[count] = at[lane];
      queued[count] = elements[lane];
      count += owns;
    }
  }
  apply(target, places, queued, count);
}
