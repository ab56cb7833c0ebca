// Takes a key from a scrambled place in each stretch of the row. `stride` has 32 bits of fraction.
#include "sort/key.cl"

INLINE uint scramble(uint number) {
  number = (number ^ number >> 15) * 0x9e3779b1u;
  number = (number ^ number >> 13) * 0x85ebca6bu;
  return number ^ number >> 16;
}

KERNEL sample_draw(global word_t *restrict sample, uint count, ulong stride, word_t flip, HOLES) {
  uint at = get_global_id(0);
  if (at >= count) return;
  sample[at] =
      plain_keys(load((at * stride + mul_hi(stride, (ulong)scramble(at) << 32)) >> 32), flip);
}
