// A CPU folds LANES short rows at once, one in each lane.
#include "reduce/common.cl"

#define LONGEST ${longest}

KERNEL reduce_short_rows(index_t rows, index_t rounds, axis_t chunks, index_t length, index_t span,
                         one_element_t identity, HOLES) {
  const index_t end = min(GROUP_ID * rounds + rounds, rows);
  one_element_t elements[LONGEST * LANES];
  NO_UNROLL for (index_t row = GROUP_ID * rounds; row < end; row += LANES) {
    const uint count = min(end - row, (index_t)LANES) * length;
    NO_UNROLL for (uint at = 0; at < LANES * length; at += LANES) {
      load_fn(unpack)(at < count ? load(row * length + at) : load_fn(splat)(identity),
                      elements + at);
    }
    totals_t totals = totals_start(identity), next;
    START_PLACES(totals, place_fn(splat)(1));
    NO_UNROLL for (uint column = 0; column < length; column++) {
      one_element_t down[LANES];
      const ONE_BY_ONE one_element_t *top = elements + column;
      UNROLL for (int lane = 0; lane < LANES; lane++) down[lane] = top[(size_t)lane * length];
      next.value = load_fn(pack)(down);
      START_PLACES(next, place_fn(splat)(column + 1));
      totals = EXTEND(totals, next);
    }
    STORE_TOTALS(row, totals, end - row);
  }
}
