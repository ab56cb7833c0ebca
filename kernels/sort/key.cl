// Maps the lanes of `load` to unsigned keys in the order of the sort, and back. `flip` holds the
// bits that turn with the sign and the direction, as in src/ops/sort/job.c.
//
// All zeros tie, and so do all NaNs, yet they differ. Each kind has a range of keys, and an element
// adds a tag to the range's start: its sign, and above that its place if the method is not stable.
#include "sort/item.cl"

#if load_LANES == 1
#define LANES_OF(scalar) scalar
#define CAST_TO(type, x) ((type)(x))
#else
#define LANES_OF(scalar) PASTE(scalar, load_LANES)
#if CLANG_VECTORS
#define CAST_TO(type, x) __builtin_convertvector(x, type)
#else
#define CAST_TO(type, x) PASTE(convert_, type)(x)
#endif
#endif
#define WORDS LANES_OF(WORD)
typedef WORDS words_t;
#if load_LANES == 16
#define WORD_LANE_NUMBERS ((words_t)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#elif load_LANES == 4
#define WORD_LANE_NUMBERS ((words_t)(0, 1, 2, 3))
#endif

#define REAL_KEYS (load_KIND == KIND_REAL)
#if REAL_KEYS
#if KEY_BITS == 64
#define REALS LANES_OF(double)
#define ZERO_KEY 0x7ff0000000000000ul
#define TAGS 0x0008000000000000ul
#else
#define REALS LANES_OF(float)
#define ZERO_KEY 0x7f800000u
#define TAGS 0x00400000u
#endif
// ZERO_KEY is also infinity's bits. These constants end in zeros, so that short numbers do too.
#define NAN_KEY (2 * ZERO_KEY + 2 * TAGS)
#define SIGN_BIT ((word_t)1 << (KEY_BITS - 1))

INLINE words_t tagged_keys(load_t values, word_t flip, words_t tags) {
  words_t bits = PASTE(as_, WORDS)(values), size = bits & ~SIGN_BIT;
  words_t keys = (bits ^ flip) - 1 < SIGN_BIT - 1 ? ZERO_KEY + TAGS + size : ZERO_KEY - size;
  keys = size > ZERO_KEY ? (words_t)(NAN_KEY) : keys;
  return size - 1 >= ZERO_KEY ? keys + tags : keys;
}

INLINE words_t plain_keys(load_t values, word_t flip) {
  return tagged_keys(values, flip, (words_t)(0));
}

// Places must be below TAGS / 2.
INLINE words_t placed_keys(load_t values, word_t flip, words_t places) {
  words_t signs = PASTE(as_, WORDS)(values) >> (KEY_BITS - 1);
  return tagged_keys(values, flip, (places * 2 & (TAGS - 1)) + signs);
}

INLINE load_t key_values(words_t keys, word_t flip) {
  words_t sign = keys << (KEY_BITS - 1);
  words_t bits =
      keys < ZERO_KEY ? (ZERO_KEY - keys) | (flip ^ SIGN_BIT) : (keys - (ZERO_KEY + TAGS)) | flip;
  bits = keys - ZERO_KEY < TAGS ? sign : bits;
  return PASTE(as_, REALS)(keys >= NAN_KEY ? sign | (ZERO_KEY + TAGS) : bits);
}

// Takes the tag off a key of signed_keys, unless `keep` is 1. ZERO_KEY and NAN_KEY differ only in
// their top bits.
INLINE word_t untagged(word_t key, uint keep) {
  return key * 2 == ZERO_KEY * 2 + 2 + keep ? key - 1 : key;
}
#else
#define VALUES LANES_OF(${element})

INLINE words_t plain_keys(load_t values, word_t flip) {
  return (CAST_TO(WORDS, values) ^ flip) & (word_t)(~0ul >> (64 - KEY_BITS));
}

INLINE words_t placed_keys(load_t values, word_t flip, words_t places) {
  return plain_keys(values, flip);
}

INLINE load_t key_values(words_t keys, word_t flip) { return CAST_TO(VALUES, keys ^ flip); }
INLINE word_t untagged(word_t key, uint keep) { return key; }
#endif

INLINE words_t signed_keys(load_t values, word_t flip) {
  return placed_keys(values, flip, (words_t)(0));
}
