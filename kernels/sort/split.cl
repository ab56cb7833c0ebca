// The first step for a long row on a CPU. Keys fall in fine bins, which split_plan joins into
// buckets of about one size, however the keys are distributed.
#include "sort/split_layout.cl"
#include "sort/vector_items.cl"

#define SPLIT_PARAMETERS                                                                           \
  global ulong *plan, index_t row_start, index_t length, index_t span, uint bin_count, word_t flip
// Zeros take a bin to themselves, which cuts another in two, and NaNs take the last.
#define SPECIAL_BINS 3

// Vectors find the bins of a batch, and then scalar code takes them one by one.
#define BATCH 256

typedef union {
  uint16 vectors[BATCH / LANES];
  uint each[BATCH];
} bins_t;

// Takes plain keys. Those beyond the scale join the bins at its ends.
INLINE uint16 bins_of(words_t keys, word_t low, uint shift, uint bin_count) {
  word_t last = bin_count - SPECIAL_BINS - 1;
  words_t bins = ((keys > low ? keys : (words_t)(low)) - low) >> shift;
  bins = bins < last ? bins : (words_t)(last);
#if REAL_KEYS
  bins = keys >= ZERO_KEY ? bins + (word_t)1 : bins;
  bins = keys > ZERO_KEY ? bins + (word_t)1 : bins;
  bins = keys == NAN_KEY ? (words_t)(bin_count - 1) : bins;
#endif
  return CAST_TO(uint16, bins);
}
