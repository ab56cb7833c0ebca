// Each group streams through its own span of the elements.
#define WIDEN _Pragma("clang loop vectorize_width(64) interleave_count(2)")

KERNEL map(index_t size, index_t span, HOLES) {
  index_t first = GROUP_ID * span, end = min(first + span, size);
  index_t i = first + LOCAL_ID * load_LANES;
#if ${unrolls}
  NO_UNROLL for (; end - i >= 8 * load_LANES; i += 8 * load_LANES) {
    UNROLL for (int at = 0; at < 8 * load_LANES; at += load_LANES)
        store(i + at, load(i + at), load_LANES);
  }
#endif
#if ${widened}
  WIDEN for (; i < end; i++) store(i, load(i), 1);
#else
  NO_UNROLL for (; i < end; i += GROUP * load_LANES) store(i, load(i), end - i);
#endif
}
