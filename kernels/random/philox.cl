// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), once in a program.
#ifndef PHILOX_BATCH

// What a draw's lanes are made from: element `first` on, of the draw that starts at `block`.
typedef struct {
  index_t first;
  bool aligned;
  ulong key, block, stream;
} random_source;

#define PHILOX_M0 0xD2511F53ul
#define PHILOX_M1 0xCD9E8D57ul

INLINE uint2 philox_round_key(ulong key, uint round) {
  return (uint2)((uint)key + round * 0x9E3779B9u, (uint)(key >> 32) + round * 0xBB67AE85u);
}

// philox_batch gives the blocks `block`, `block + spacing`... in their natural order.
#if CPU_SHAPED
#define PHILOX_BATCH 4
typedef ulong8 philox_t;

// Each 64-bit lane holds a word to multiply and a word to mix in, so a round takes one product.
INLINE philox_t philox_batch(ulong key, ulong block, ulong spacing, ulong stream) {
  const ulong2 factors = (ulong2)(PHILOX_M0, PHILOX_M1), start = (ulong2)(block, stream);
  ulong8 x = start.s01010101 + (ulong8)(0, 0, 1, 0, 2, 0, 3, 0) * spacing;
  UNROLL for (uint round = 0; round < 10; round++) {
    uint2 round_key = philox_round_key(key, round);
    ulong2 keys = (ulong2)(round_key.x, round_key.y);
    uint16 products = as_uint16((x & 0xFFFFFFFFul) * factors.s01010101);
    x = as_ulong8(products.s32107654ba98fedc) ^ (x >> 32) ^ keys.s01010101;
  }
  return x;
}
#else
#define PHILOX_BATCH 1
typedef uint4 philox_t;

INLINE philox_t philox_batch(ulong key, ulong block, ulong spacing, ulong stream) {
  uint4 x = as_uint4((ulong2)(block, stream));
  UNROLL for (uint round = 0; round < 10; round++) {
    uint2 keys = philox_round_key(key, round);
    uint2 first = as_uint2(x.s0 * PHILOX_M0), second = as_uint2(x.s2 * PHILOX_M1);
    x = (uint4)(second.hi ^ x.s1 ^ keys.x, second.lo, first.hi ^ x.s3 ^ keys.y, first.lo);
  }
  return x;
}
#endif

#endif
