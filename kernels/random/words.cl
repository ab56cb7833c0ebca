// Finds each lane's random words, which are as wide as T. random/close.cl removes the macros.
#include "random/philox.cl"

#define WORD u${mask}
#define WORDS VECTOR(WORD)
#define AS(type, x) PASTE(as_, type)(x)
#define DRAW index_t i, bool aligned, ulong key, ulong block, ulong stream
#define SOURCE ((random_source){i, aligned, key, block, stream})
// Words that each element of a rejection sampler may take, as in src/ops/random.c.
#define TURNS 128

#define BLOCK_WORDS (128 / BITS)
#define BATCH_WORDS (PHILOX_BATCH * BLOCK_WORDS)
#define BATCHES ((LANES + BATCH_WORDS - 1) / BATCH_WORDS)

typedef union {
  WORDS all;
  WORD each[LANES];
} FN(word_lanes);

// Whole blocks that cover the lanes, of which the first lane is `skip` words in.
typedef struct {
  union {
    philox_t batches[BATCHES + 1];
    WORD words[(BATCHES + 1) * BATCH_WORDS];
  } held;
  uint skip;
} FN(blocks);

// Neighbouring elements share a block, and the blocks for their `turns` turns follow one another.
INLINE void FN(generate)(FN(blocks) * blocks, random_source source, uint turn, uint turns) {
  ulong first = source.block + (ulong)(source.first / BLOCK_WORDS) * turns + turn;
  blocks->skip = source.first % BLOCK_WORDS & (source.aligned ? -LANES : -1);
  UNROLL for (uint b = 0; b <= BATCHES; b++) {
    blocks->held.batches[b] = (philox_t)(0);
    if (b < BATCHES || blocks->skip + LANES > BATCHES * BATCH_WORDS)
      blocks->held.batches[b] =
          philox_batch(source.key, first + b * PHILOX_BATCH * turns, turns, source.stream);
  }
}

// Gives each lane the word at its own position, after that has had bits cleared and set.
INLINE WORDS FN(pick_words)(const FN(blocks) * blocks, uint clear, uint set) {
  WORD words[LANES + BLOCK_WORDS - 1];
  UNROLL for (uint w = 0; w < LANES + BLOCK_WORDS - 1; w++) words[w] =
      blocks->held.words[(w & ~clear) | set];
  FN(word_lanes) lanes;
#if CPU_SHAPED
  UNROLL for (uint lane = 0; lane < LANES; lane++) lanes.each[lane] = words[blocks->skip + lane];
#else
  // A GPU keeps the words in registers only if every index is a constant.
  UNROLL for (uint shift = 1; shift < BLOCK_WORDS; shift *= 2) {
    UNROLL for (uint w = 0; w + shift < LANES + BLOCK_WORDS - 1; w++) words[w] =
        blocks->skip & shift ? words[w + shift] : words[w];
  }
  UNROLL for (uint lane = 0; lane < LANES; lane++) lanes.each[lane] = words[lane];
#endif
  return lanes.all;
}

INLINE WORDS FN(words)(random_source source, uint turn, uint turns) {
  FN(blocks) blocks;
  FN(generate)(&blocks, source, turn, turns);
  return FN(pick_words)(&blocks, 0, 0);
}

// Takes a comparison's result.
INLINE bool FN(any_lane)(MASK truth) {
  FN(word_lanes) lanes = {AS(WORDS, truth)};
  WORD found = 0;
  UNROLL for (uint lane = 0; lane < LANES; lane++) found |= lanes.each[lane];
  return found != 0;
}

#undef BLOCK_WORDS
#undef BATCH_WORDS
#undef BATCHES
