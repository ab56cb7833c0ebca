// Counts the keys of each span in each bin.
#include "sort/split.cl"

#define SAMPLES 256

// The lane with `rank` lanes before it in order.
INLINE word_t ranked_lane(words_t lanes, uint rank) {
  word_t each[LANES], found = 0;
  vstore16(lanes, 0, each);
  NO_UNROLL for (uint lane = 0; lane < LANES; lane++) {
    uint before = 0;
    for (uint other = 0; other < LANES; other++) before += each[other] < each[lane];
    if (before <= rank) found = max(found, each[lane]);
  }
  return found;
}

// Every group takes the same sample. A middling lane's extreme ignores rare outliers.
INLINE void sample_range(index_t row_start, index_t length, word_t flip, word_t *low, word_t *high,
                         HOLES) {
  words_t lows = (words_t)(-1), highs = (words_t)(0);
  NO_UNROLL for (ulong sample = 0; sample < SAMPLES; sample++) {
    words_t keys = plain_keys(load(row_start + sample * (length - LANES) / (SAMPLES - 1)), flip);
    lows = keys < lows ? keys : lows;
#if REAL_KEYS
    keys = keys == NAN_KEY ? highs : keys;
#endif
    highs = keys > highs ? keys : highs;
  }
  *low = ranked_lane(lows, LANES / 2);
  *high = max(*low, ranked_lane(highs, LANES / 2));
}

KERNEL split_count(SPLIT_PARAMETERS, global uint *restrict counts, HOLES) {
  word_t low, high;
  sample_range(row_start, length, flip, &low, &high, PASS_HOLES);
  uint shift = 0;
  while ((high - low) >> shift >= bin_count - SPECIAL_BINS) shift++;
  if (GROUP_ID == 0) {
    plan[LOW_AT] = low;
    plan[SHIFT_AT] = shift;
#if REAL_KEYS
    plan[ZERO_BIN_AT] = bins_of((words_t)(ZERO_KEY), low, shift, bin_count).x;
#else
    plan[ZERO_BIN_AT] = 0;
#endif
  }

  counts += (size_t)GROUP_ID * bin_count;
  for (uint bin = 0; bin < bin_count; bin++) counts[bin] = 0;
  index_t first = GROUP_ID * span, end = min(first + span, length);
  for (index_t batch = first; batch < end; batch += BATCH) {
    uint count = min(end - batch, (index_t)BATCH);
    bins_t bins;
    NO_UNROLL for (uint at = 0; at < count; at += LANES) {
      words_t keys = plain_keys(load(row_start + batch + at), flip);
      bins.vectors[at / LANES] = bins_of(keys, low, shift, bin_count);
    }
    _Pragma("unroll 8") for (size_t at = 0; at < count; at++) counts[bins.each[at]]++;
  }
}
