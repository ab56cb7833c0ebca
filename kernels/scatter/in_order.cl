// Stores or adds values at offsets, first to last. Each group owns a range of the target and goes
// through all the values; the others' go to its own spare element, which spares a branch.
#include "scatter/common.cl"

KERNEL scatter_in_order(global values_element_t *target, index_t size, index_t lowest,
                        index_t range, global values_element_t *spares, uint spare_stride, HOLES) {
  global values_element_t *spare = spares + GROUP_ID * spare_stride;
  ulong own = lowest + (ulong)GROUP_ID * range;
  one_fn(write)(spare, false, one_fn(splat)((values_element_t)(0)));
  NO_UNROLL for (index_t i = 0; i < size; i += LANES) {
    long at[LANES];
    values_element_t elements[LANES];
    offsets_fn(unpack)(offsets_within(i, size - i, PASS_HOLES), at);
    bool owns_first = at[0] - own < range, owns_last = at[LANES - 1] - own < range;
    bool one_vector = are_neighbours(at) && owns_first == owns_last;
    if (one_vector && !owns_first) continue;
    values_t lanes = values(i);
    if (one_vector) {
      global values_element_t *to = target + at[0];
      values_fn(write)(to, false,
                       ${adds} ? values_fn(add)(values_fn(read)(to, false), lanes) : lanes);
      continue;
    }
    values_fn(unpack)(lanes, elements);
    UNROLL for (int lane = 0; lane < LANES; lane++) {
      global values_element_t *to = at[lane] - own < range ? target + at[lane] : spare;
      one_t value = one_fn(splat)(elements[lane]);
      one_fn(write)(to, false, ${adds} ? one_fn(add)(one_fn(read)(to, false), value) : value);
    }
  }
}
