// Joins bins into buckets, and finds where each span's share of each bucket starts.
#include "sort/split_layout.cl"

// Returns the number of buckets. `shares` gets the count of each bucket in each span.
INLINE uint join_bins(global const uint *counts, uint spans, uint bin_count, uint zero_bin,
                      ulong wanted, global ushort *bucket_of, global ulong *shares,
                      uint most_buckets) {
  uint bucket = 0;
  ulong size = 0;
  for (uint bin = 0; bin < bin_count; bin++) {
    ulong count = 0;
    for (size_t span = 0; span < spans; span++) count += counts[span * bin_count + bin];
    bool alone = bin == zero_bin || bin == zero_bin + 1 || bin == bin_count - 1;
    if (size > 0 && (alone || (count > 0 && size + count > wanted))) bucket++, size = 0;
    size += count;
    bucket_of[bin] = bucket;
    for (size_t span = 0; span < spans && count > 0; span++)
      shares[span * most_buckets + bucket] += counts[span * bin_count + bin];
  }
  return bucket + (size > 0);
}

KERNEL split_plan(global ulong *plan, global const uint *counts, uint spans, uint bin_count,
                  index_t wanted, global ushort *bucket_of, global ulong *cursors,
                  uint most_buckets) {
  for (size_t c = 0; c < (size_t)spans * most_buckets; c++) cursors[c] = 0;
  uint buckets = join_bins(counts, spans, bin_count, plan[ZERO_BIN_AT], wanted, bucket_of, cursors,
                           most_buckets);
  ulong before = 0, largest = 0;
  for (uint bucket = 0; bucket < buckets; bucket++) {
    plan[STARTS_AT + bucket] = before;
    for (size_t span = 0; span < spans; span++) {
      ulong share = cursors[span * most_buckets + bucket];
      cursors[span * most_buckets + bucket] = before;
      before += share;
    }
    largest = max(largest, before - plan[STARTS_AT + bucket]);
  }
  plan[STARTS_AT + buckets] = before;
  plan[BUCKETS_AT] = buckets;
  plan[LARGEST_AT] = largest;
  plan[TICKET_AT] = 0;
}
