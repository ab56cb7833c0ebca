// Where a pass finds its items: the first pass in the array, and the others in `from`.
#include "sort/radix.cl"

#define FIRST_PASS ${first_pass}
#define PASS_PARAMETERS                                                                            \
  index_t length, axis_t spans, index_t span, uint shift, word_t flip,                             \
      global const stored_t *restrict from, global ulong *span_counts

#if FIRST_PASS
#define FETCH(row_start, place) make_item(signed_keys(load((row_start) + (place)), flip), place)
#else
#define FETCH(row_start, place) (item_t) from[(row_start) + (place)]
#endif

// A tag lies in the lowest byte, which only a first pass can take.
INLINE uint digit_of(item_t item, uint shift) {
  word_t key = FIRST_PASS ? untagged(item_key(item), shift > 0) : item_key(item);
#if INLINE_PTX
  uint digit, low = key, high = (ulong)key >> 32;
  __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(digit) : "r"(low), "r"(high), "r"(0x7770 + shift / 8));
  return KEY_BITS == 64 ? (uchar)digit : digit;
#else
  return (uchar)(key >> shift);
#endif
}
