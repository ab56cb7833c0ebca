// How a CPU stores the marked ones of sixteen values.

// Moves the marked lanes to the front.
INLINE store_t squeeze(store_t lanes, uint marks) {
#if CLANG_VECTORS && defined(__AVX512F__) && store_KIND != KIND_COMPLEX
  typedef int words_t __attribute__((vector_size(64)));
  union {
    store_t lanes;
    words_t words[2];
  } both = {lanes};
  if (sizeof(store_element_t) == 4) {
    both.words[0] = __builtin_ia32_compresssi512_mask(both.words[0], both.words[0], marks);
    return both.lanes;
  }
  if (sizeof(store_element_t) == 8) {
    const words_t numbers = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    typedef long longs_t __attribute__((vector_size(128)));
    words_t picked = __builtin_ia32_compresssi512_mask(numbers, numbers, marks);
    union {
      longs_t pairs; // of the two words that make each picked element
      words_t words[2];
    } from = {__builtin_convertvector(picked, longs_t) * 0x200000002 + 0x100000000};
    words_t low = both.words[0], high = both.words[1];
    both.words[0] = __builtin_ia32_vpermi2vard512(low, from.words[0], high);
    both.words[1] = __builtin_ia32_vpermi2vard512(low, from.words[1], high);
    return both.lanes;
  }
#endif
  store_element_t all[16], marked[16];
  store_fn(unpack)(lanes, all);
  store_fn(unpack)(lanes, marked);
  uint count = 0;
  UNROLL for (uint lane = 0; lane < 16; lane++) {
    marked[count] = all[lane];
    count += marks >> lane & 1;
  }
  return store_fn(pack)(marked);
}

// Stores the marked elements at `out`, and returns the position after them. Whatever follows them,
// up to `end`, is for later calls to overwrite.
INLINE index_t store_marked(index_t i, uint marks, index_t out, index_t end, HOLES) {
  store(out, squeeze(values(i), marks), end - out);
  return out + count_marks(marks);
}
