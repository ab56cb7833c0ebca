// Stores or adds values at offsets, first to last. Each group owns a range of the target and goes
// through all the values; the others' go to its own spare element, which spares a branch.
#define LANES values_LANES

KERNEL scatter_in_order(global values_element_t *target, index_t size, index_t lowest,
                        index_t range, global values_element_t *spares, uint spare_stride, HOLES) {
  global values_element_t *spare = spares + GROUP_ID * spare_stride;
  ulong own = lowest + (ulong)GROUP_ID * range;
  one_fn(write)(spare, false, one_fn(splat)((values_element_t)(0)));
  NO_UNROLL for (index_t i = 0; i < size; i += LANES) {
    long at[LANES];
    values_element_t elements[LANES];
    offsets_fn(unpack)(offsets(i), at);
    values_fn(unpack)(values(i), elements);
    for (uint lane = 0; lane < min(size - i, (index_t)LANES); lane++) {
      global values_element_t *to = at[lane] - own < range ? target + at[lane] : spare;
      one_t value = one_fn(splat)(elements[lane]);
      one_fn(write)(to, false, ${adds} ? one_fn(add)(one_fn(read)(to, false), value) : value);
    }
  }
}
