// A keyed bijection of 0 to size - 1, so that any part of a permutation comes without the rest.
// Positions are laid out in a grid with rows of 2^column_bits, and a Feistel network moves each
// along its row and along its column in turn. Adding, unlike xor, reaches odd permutations too.
#define HALVES VECTOR(uint)
// Four keys come from a block; src/ops/random.c sets the blocks aside.
#define ROUNDS 12

INLINE HALVES FN(scramble)(HALVES x, uint round_key) {
  x = (x + round_key) * 0x9E3779B1u;
  x = (x ^ x >> 16) * 0x85EBCA6Bu;
  return (x ^ x >> 13) * 0xC2B2AE35u;
}

INLINE T FN(feistel)(T position, const uint *keys, uint rows, uint column_bits) {
  const uint last_column = (1u << column_bits) - 1;
  HALVES row = CONVERT(HALVES, position >> column_bits), column = CONVERT(HALVES, position);
  UNROLL for (int round = 0; round < ROUNDS; round += 2) {
    column = (column + (FN(scramble)(row, keys[round]) >> (32 - column_bits))) & last_column;
    row += CONVERT(HALVES, CONVERT(T, FN(scramble)(column, keys[round + 1])) * (T)(rows) >> 32);
    row = row < (HALVES)(rows) ? row : row - rows;
  }
  return CONVERT(T, row) << column_bits | CONVERT(T, column);
}

// What lands in the unused end of the last row goes through the network again. Counts from 1.
INLINE T FN(random_permutation)(DRAW, ulong size, uint column_bits) {
  union {
    philox_t batches[(ROUNDS / 4 + PHILOX_BATCH - 1) / PHILOX_BATCH];
    uint each[ROUNDS];
  } keys;
  UNROLL for (uint b = 0; b * PHILOX_BATCH < ROUNDS / 4; b++) keys.batches[b] =
      philox_batch(key, block + b * PHILOX_BATCH, 1, stream);
  const uint rows = ((size - 1) >> column_bits) + 1;
  T position = FN(minimum)(FN(position)(i, aligned), (T)(size - 1));
  MASK moving = position < (T)(size);
  do {
    position = moving ? FN(feistel)(position, keys.each, rows, column_bits) : position;
    moving = position >= (T)(size);
  } while (FN(any_lane)(moving));
  return position + (T)(1);
}

#undef HALVES
#undef ROUNDS
