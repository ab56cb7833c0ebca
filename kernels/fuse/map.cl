// Each group streams through its own span of the elements.
KERNEL map(index_t size, index_t span, HOLES) {
  index_t first = GROUP_ID * span, end = min(first + span, size);
  NO_UNROLL for (index_t i = first + LOCAL_ID * load_LANES; i < end; i += GROUP * load_LANES)
      store(i, load(i), end - i);
}
