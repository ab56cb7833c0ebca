// Joins the spans' tallies into one that is in order.
#include "sort/tally.cl"

// Returns false if there is no room for the key.
INLINE bool add_key(global tally_t *whole, ulong key, ulong count) {
  uint low = 0;
  for (uint high = whole->length; low < high;) {
    uint middle = (low + high) / 2;
    if (whole->keys[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == whole->length || whole->keys[low] != key) {
    if (whole->length == MOST_KEYS) return false;
    for (size_t at = whole->length++; at > low; at--) {
      whole->keys[at] = whole->keys[at - 1];
      whole->counts[at] = whole->counts[at - 1];
    }
    whole->keys[low] = key;
    whole->counts[low] = 0;
  }
  whole->counts[low] += count;
  return true;
}

KERNEL tally_merge(global tally_t *restrict whole, global const tally_t *restrict tallies,
                   uint spans, HOLES) {
  bool counted = true;
  whole->length = 0;
  for (uint span = 0; span < spans; span++) counted &= tallies[span].length > 0;
  for (uint span = 0; span < spans; span++)
    for (uint at = 0; counted && at < tallies[span].length; at++)
      counted = add_key(whole, tallies[span].keys[at], tallies[span].counts[at]);
  // Zeros or NaNs of both signs must keep their order, which counts do not tell.
  for (uint at = 1; at < whole->length; at++)
    counted &= untagged(whole->keys[at - 1], 0) != untagged(whole->keys[at], 0);
  if (!counted) whole->length = 0;
}
