// What the kernels share that find the key of a given rank, a digit at a time from the top.
#include "sort/key.cl"

#include "sort/least.cl"

#define DIGITS (1 << ${digit_bits})

// One for each row. It starts as zeros.
typedef struct {
  ulong found;          // the digits so far, in their places
  ulong passed;         // how many keys come before all that have them
  ulong counts[DIGITS]; // of the next digit, among those that have them
} search_t;

// What the last count notes about each span.
typedef struct {
  ulong gap; // from the end of the keys counted to the least beyond them
  ulong not_greatest;
} extremes_t;

#define SEARCH_PARAMETERS                                                                          \
  global search_t *searches, global extremes_t *extremes, axis_t spans, uint shift, word_t flip
