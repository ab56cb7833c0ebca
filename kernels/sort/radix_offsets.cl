// Turns each span's counts into those of the spans before it in its row.
#define DIGITS 256

KERNEL radix_offsets(global ulong *span_counts, index_t spans) {
  ulong column = get_global_id(0), before = 0;
  global ulong *counts = span_counts + column / DIGITS * spans * DIGITS + column % DIGITS;
  for (index_t span = 0; span < spans; span++) {
    ulong count = counts[span * DIGITS];
    counts[span * DIGITS] = before;
    before += count;
  }
}
