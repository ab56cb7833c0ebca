// Bucket b takes the keys above splitter b and up to splitter b + 1. Equal keys share a bucket, so
// the sort gives up if the sample shows enough of them to crowd one.
#include "sort/key.cl"
#include "sort/sample.cl"

#define SHARE ${samples_a_bucket}
#define STEPS 6

KERNEL sample_splitters(global uint *state, global word_t *restrict splitters,
                        global const word_t *restrict sample, uint buckets, uint length, HOLES) {
  uint bucket = get_global_id(0);
  if (bucket >= buckets) return;
  sample += (size_t)bucket * SHARE;
  splitters[bucket + 1] = bucket + 1 < buckets ? sample[SHARE] : (word_t)(-1);
  if (bucket == 0) {
    splitters[0] = 0;
    state[ROOT_AT + 1] = length;
  }
  bool crowded = false;
  UNROLL for (uint at = 0; at < SHARE; at += SHARE / STEPS) {
    uint later = at + 2 * SHARE / STEPS;
    if (later < SHARE || bucket + 1 < buckets) crowded |= sample[at] == sample[later];
  }
  if (crowded) atomic_or(&state[GAVE_UP_AT], 1);
}
