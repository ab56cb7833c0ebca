// The words of a plan, which says how one long row splits into buckets that fit a core's cache.
#define TICKET_AT 0  // the next bucket to sort
#define BUCKETS_AT 1 // how many there are
#define LOW_AT 2     // the scale of the bins
#define SHIFT_AT 3
#define ZERO_BIN_AT 4 // this bin and the last are buckets of their own
#define LARGEST_AT 5  // the size of the largest bucket
#define STARTS_AT 6   // of each bucket, and the end of the last
