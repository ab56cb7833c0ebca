// Each group streams through its own span of the elements.
#define WIDEN_LOOP _Pragma("clang loop vectorize_width(64) interleave_count(2)")

KERNEL map(index_t size, index_t span, HOLES) {
  index_t first = GROUP_ID * span, end = min(first + span, size);
  index_t i = first + LOCAL_ID * load_LANES;
#if ${widens}
  WIDEN_LOOP for (; i < end; i++) store(i, load(i), 1);
#else
  NO_UNROLL for (; i < end; i += GROUP * load_LANES) store(i, load(i), end - i);
#endif
}
