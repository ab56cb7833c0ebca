// Stores or adds values at offsets, in no particular order. A negative offset is skipped.
#if ${adds}
#include "scatter/atomic.cl"
#endif
#include "scatter/common.cl"

KERNEL scatter_parallel(global values_element_t *target, index_t size, index_t span, HOLES) {
  index_t first = GROUP_ID * span, end = min(first + span, size);
  NO_UNROLL for (index_t i = first + LOCAL_ID * LANES; i < end; i += GROUP * LANES) {
    long at[LANES];
    values_element_t elements[LANES];
    offsets_fn(unpack)(offsets_within(i, end - i, PASS_HOLES), at);
    values_t lanes = values(i);
    if (!${adds} && are_neighbours(at) && at[0] >= 0) {
      values_fn(write)(target + at[0], false, lanes);
      continue;
    }
    values_fn(unpack)(lanes, elements);
    UNROLL for (int lane = 0; lane < LANES; lane++) {
      if (at[lane] < 0) continue;
#if ${adds}
      add_atomically(target + at[lane], elements[lane]);
#else
      target[at[lane]] = elements[lane];
#endif
    }
  }
}
