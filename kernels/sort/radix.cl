// What the kernels of the radix sort share. It takes a byte of the keys at a time, lowest first.
#include "sort/key.cl"

#define DIGITS 256
#define KEY_BYTES (KEY_BITS / 8)
// How many keys of a row have each digit in a byte.
#define TOTALS(state, row, byte)                                                                   \
  ((global ulong *)(state + HEADER_WORDS) + ((size_t)(row)*KEY_BYTES + (byte)) * DIGITS)

// The words before the totals: the bits that some key has, those that some key lacks, whether any
// key has a tag, and a counter of tiles for each pass.
#define ONES_AT 0
#define ZEROS_AT 2
#define TAGS_AT 4
#define TICKETS_AT 6
#define HEADER_WORDS 16

// Between passes a narrow key takes no more room than its element.
#if KEY_BITS <= 16 && !WITH_PLACES
typedef ushort stored_t;
#else
typedef item_t stored_t;
#endif

INLINE uint byte_of(word_t key, uint byte) {
#if INLINE_PTX
  uint digit, low = key, high = (ulong)key >> 32;
  __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(digit) : "r"(low), "r"(high), "r"(0x7770 + byte));
  return KEY_BITS == 64 ? (uchar)digit : digit;
#else
  return (uchar)(key >> 8 * byte);
#endif
}
