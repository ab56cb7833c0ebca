// Adds to an element that other work-items may be adding to.
#define PART ${part}
#define PART_BYTES ${part_bytes}
#define IS_FLOAT (values_KIND >= KIND_REAL)

#if IS_FLOAT && PART_BYTES == 8 && INLINE_PTX
INLINE void add_part(global double *at, double value) {
  __asm__ volatile("red.global.add.f64 [%0], %1;" ::"l"((ulong)at), "d"(value));
}
#elif IS_FLOAT && PART_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
INLINE void add_part(global double *at, double value) {
  for (ulong seen = 0, expected = 1; seen != expected;) {
    expected = seen;
    seen = atom_cmpxchg((global ulong *)at, expected, as_ulong(as_double(expected) + value));
  }
}
#elif IS_FLOAT
INLINE void add_part(global float *at, float value) {
#if INLINE_PTX
  // The instruction takes subnormal numbers for 0, which shows only beside tiny addends.
  if (fabs(value) >= 0x1p-100f) {
    __asm__ volatile("red.global.add.f32 [%0], %1;" ::"l"((ulong)at), "f"(value));
    return;
  }
#endif
  if (value == 0) { // it can change only -0, so it needs no loop
    atomic_cmpxchg((global uint *)at, as_uint(-0.0f), as_uint(value));
    return;
  }
  for (uint seen = 0, expected = 1; seen != expected;) {
    expected = seen;
    seen = atomic_cmpxchg((global uint *)at, expected, as_uint(as_float(expected) + value));
  }
}
#elif PART_BYTES == 8 && INLINE_PTX
INLINE void add_part(global PART *at, PART value) {
  __asm__ volatile("red.global.add.u64 [%0], %1;" ::"l"((ulong)at), "l"(value));
}
#elif PART_BYTES == 8
INLINE void add_part(global PART *at, PART value) {
  uint low = value, high = (ulong)value >> 32;
  high += atomic_add((global uint *)at, low) > ~low;
  if (high) atomic_add((global uint *)at + 1, high);
}
#elif PART_BYTES == 4
INLINE void add_part(global PART *at, PART value) { atomic_add((global uint *)at, (uint)value); }
#else
// A narrow integer changes within its word.
INLINE void add_part(global PART *at, PART value) {
  uint skipped = (size_t)at % 4, field = ((1u << 8 * PART_BYTES) - 1) << 8 * skipped;
  global uint *word = (global uint *)((global uchar *)at - skipped);
  for (uint seen = 0, expected = 1; seen != expected;) {
    expected = seen;
    uint sum = (uint)values_fn(add)((PART)(expected >> 8 * skipped), value) << 8 * skipped;
    seen = atomic_cmpxchg(word, expected, (expected & ~field) | (sum & field));
  }
}
#endif

INLINE void add_atomically(global values_element_t *at, values_element_t value) {
#if values_KIND == KIND_COMPLEX
  add_part((global PART *)at, value.x);
  add_part((global PART *)at + 1, value.y);
#else
  add_part(at, value);
#endif
}
