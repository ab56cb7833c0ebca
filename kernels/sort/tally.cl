// What the kernels share that sort a row of few distinct keys by counting them.
#include "sort/key.cl"

#define LANES 16
#define MOST_KEYS ${most_keys}

// A length of 0 means that there were too many keys.
typedef struct {
  ulong length, keys[MOST_KEYS], counts[MOST_KEYS];
} tally_t;
