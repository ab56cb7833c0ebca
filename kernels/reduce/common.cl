// What folding rows and folding columns share.
#define POSITIONS ${positions}
#define LANES load_LANES
#define NO_PLACE ((place_element_t)(~0ul >> (65 - 8 * sizeof(place_element_t))))
// Adding in runs, and then adding the runs, keeps a float sum's error near that of a pairwise sum.
#define RUN 16

#define FLAGS PASTE(uchar, LANES)
#define VALUE(name) load_##name
#define PLACE(name) place_##name
#define TOTAL(name) totals_##name
#include "reduce/total.cl"

// The lanes from element i, whose places along the folded axis are `places`, counted from 1.
#if !POSITIONS
#define LOAD_TOTALS(totals, i, places) totals.value = load(i)
#elif ${places_given}
#define LOAD_TOTALS(totals, i, places) (totals.value = load(i), totals.place = place(i))
#else
#define LOAD_TOTALS(totals, i, places) (totals.value = load(i), totals.place = (places))
#endif

// A run that meets its places in order starts at its first, in case nothing beats the identity.
#if POSITIONS && !${places_given}
#define START_PLACES(totals, places) totals.place = (places)
#define EXTEND totals_extend
#else
#define START_PLACES(totals, places)
#define EXTEND totals_merge
#endif

#if !POSITIONS
#define STORE_TOTALS(i, totals, count) store(i, totals.value, count)
#elif ${gives_positions}
#define STORE_TOTALS(i, totals, count) store(i, totals.place, count)
#else
#define STORE_TOTALS(i, totals, count)                                                             \
  (store(i, totals.value, count), store_place(i, totals.place, count))
#endif
