// Turns a tile, whose vectors are pieces of 16 rows, into vectors with a lane for each row, and
// back. A complex tile is two real ones, interleaved.

// Dealing the elements into evens and odds rotates their index by a bit. Four deals swap its
// halves.
INLINE void transpose(part_t *v) {
  UNROLL for (int deal = 0; deal < 4; deal++) {
    part_t dealt[LANES];
    UNROLL for (int i = 0; i < LANES / 2; i++) {
      dealt[i] = (part_t)(v[2 * i].even, v[2 * i + 1].even);
      dealt[i + LANES / 2] = (part_t)(v[2 * i].odd, v[2 * i + 1].odd);
    }
    UNROLL for (int i = 0; i < LANES; i++) v[i] = dealt[i];
  }
}

#define TRANSPOSE(from, to, parts)                                                                 \
  NO_UNROLL for (uint part = 0; part < parts; part++) {                                            \
    part_t vectors[LANES];                                                                         \
    UNROLL for (int i = 0; i < LANES; i++) vectors[i] = (from)[i * parts + part];                  \
    transpose(vectors);                                                                            \
    UNROLL for (int i = 0; i < LANES; i++)(to)[i * parts + part] = vectors[i];                     \
  }

#define PARTS(tile) (sizeof *tile / sizeof(part_t))
#define TILE_TO_BLOCK(tile, block) TRANSPOSE((part_t *)tile, (local part_t *)(block), PARTS(tile))
#define BLOCK_TO_TILE(block, tile)                                                                 \
  TRANSPOSE((local const part_t *)(block), (part_t *)tile, PARTS(tile))
