// A mask as bits: bit k of a word marks the k-th of its elements.

// The marks of the mask's lanes from element i.
#ifdef mask_LANES
INLINE uint mark_lanes(index_t i, HOLES) {
#if CLANG_VECTORS && defined(__SSE2__)
  typedef char bytes_t __attribute__((vector_size(16)));
  return __builtin_ia32_pmovmskb128((bytes_t)(mask(i) != (uchar16)(0)));
#else
  union {
    mask_t lanes;
    uint fours[mask_LANES / 4];
  } set = {mask(i)};
  uint marks = 0;
  UNROLL for (int four = 0; four < mask_LANES / 4; four++) {
    // Bytes past the end may hold anything, and must not carry into their neighbours.
    marks |= (set.fours[four] & 0x01010101u) * 0x10204080u >> 28 << 4 * four;
  }
  return marks;
#endif
}

// Past the end, this is the last vector again, so that no branch has to stand between loads.
INLINE index_t vector_within(index_t i, index_t size) {
  return min(i, (size - 1) / mask_LANES * mask_LANES);
}
#endif

INLINE uint first_marks(uint marks, index_t count) {
  return count < 32 ? marks & ((1u << count) - 1) : marks;
}

INLINE uint count_marks(uint marks) {
#if CLANG_VECTORS
  return __builtin_popcount(marks);
#else
  return popcount(marks);
#endif
}
