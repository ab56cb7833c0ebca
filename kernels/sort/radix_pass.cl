// Where a pass finds its items: the first pass in the array, and the others in `from`.
#include "sort/radix.cl"

#define FIRST_PASS ${first_pass}
#define TAGGED ${tagged} // only in a first pass
#define PASS_PARAMETERS                                                                            \
  index_t length, axis_t spans, index_t span, uint byte, word_t flip,                              \
      global const stored_t *restrict from, global ulong *span_counts

#if TAGGED
#define FETCH(row_start, place) make_item(signed_keys(load((row_start) + (place)), flip), place)
#elif FIRST_PASS
#define FETCH(row_start, place) make_item(plain_keys(load((row_start) + (place)), flip), place)
#else
#define FETCH(row_start, place) (item_t) from[(row_start) + (place)]
#endif

// A tag lies in the lowest byte, which only a first pass can take.
INLINE uint digit_of(item_t item, uint byte) {
  return byte_of(TAGGED ? untagged(item_key(item), byte > 0) : item_key(item), byte);
}
