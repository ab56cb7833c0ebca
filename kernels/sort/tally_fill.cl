// Writes a span of the sorted row: each key as often as it was counted.
#include "sort/tally.cl"

#include "sort/result.cl"

KERNEL tally_fill(global const tally_t *restrict whole, index_t row_start, index_t length,
                  index_t span, word_t flip, HOLES) {
  index_t at = GROUP_ID * span, end = min(at + span, length), run_end = 0;
  for (uint run = 0; at < end; run++) {
    run_end += whole->counts[run];
    const index_t stop = clamp(run_end, at, end);
    const words_t keys = (words_t)((word_t)whole->keys[run]);
    NO_UNROLL for (; at < stop; at += LANES) STORE_VALUES(row_start + at, keys, stop - at);
    at = stop;
  }
}
