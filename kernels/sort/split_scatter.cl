// Moves each span's items to their buckets, in order.
#include "sort/split.cl"

KERNEL split_scatter(SPLIT_PARAMETERS, global const ushort *restrict bucket_of,
                     global ulong *restrict cursors, uint most_buckets,
                     global item_t *restrict items, HOLES) {
  word_t low = plan[LOW_AT];
  uint shift = plan[SHIFT_AT];
  cursors += (size_t)GROUP_ID * most_buckets;
  index_t first = GROUP_ID * span, end = min(first + span, length);
  for (index_t batch = first; batch < end; batch += BATCH) {
    uint count = min(end - batch, (index_t)BATCH);
    bins_t bins;
    union {
      words_t vectors[BATCH / LANES];
      word_t each[BATCH];
    } keys;
    NO_UNROLL for (uint at = 0; at < count; at += LANES) {
      load_t values = load(row_start + batch + at);
      keys.vectors[at / LANES] = signed_keys(values, flip);
      bins.vectors[at / LANES] = bins_of(plain_keys(values, flip), low, shift, bin_count);
    }
    _Pragma("unroll 4") for (size_t at = 0; at < count; at++) {
      global item_t *to = items + cursors[bucket_of[bins.each[at]]]++;
      *to = make_item(keys.each[at], batch + at);
      // A core cannot follow hundreds of streams of writes by itself.
      PREFETCH(to + 64 / ITEM_BYTES);
    }
  }
}
