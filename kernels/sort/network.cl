// A bitonic network on a tile in local memory.
//
// A work-item holds HELD items whose slots differ in HELD_BITS neighbouring bits, and runs those
// bits' stages in registers. Each merge starts by pairing mirrored slots, so all pairs ascend.
#define HELD_BITS ${held_bits}
#define HELD (1 << HELD_BITS)
#define TILE_BITS ${tile_bits}
#define TILE (1 << TILE_BITS)
// A gap after every HELD slots keeps each pattern of access free of bank conflicts.
#define SPREAD(slot) ((slot) + ((slot) >> HELD_BITS))

// Unrolling makes every address a constant offset, but other compilers take too long over it.
#if INLINE_PTX
#define UNROLL_ROUNDS UNROLL
// Written out, since NVIDIA's compiler declines to unroll a loop of this size.
#define AT_LEVEL(number, call, first, last)                                                        \
  if (number >= (first) && number <= (last)) {                                                     \
    const int level = number;                                                                      \
    call;                                                                                          \
  }
#define AT_LEVELS(number, call, first, last)                                                       \
  AT_LEVEL(number + 1, call, first, last);                                                         \
  AT_LEVEL(number + 2, call, first, last);                                                         \
  AT_LEVEL(number + 3, call, first, last);                                                         \
  AT_LEVEL(number + 4, call, first, last)
#define EACH_LEVEL(call, first, last)                                                              \
  AT_LEVELS(0, call, first, last);                                                                 \
  AT_LEVELS(4, call, first, last);                                                                 \
  AT_LEVELS(8, call, first, last);                                                                 \
  AT_LEVELS(12, call, first, last)
#else
#define UNROLL_ROUNDS NO_UNROLL
#define EACH_LEVEL(call, first, last)                                                              \
  for (int level = first; level <= (last); level++) call
#endif

// Orders every pair of items whose numbers differ in `bit`, and if mirrored, in all bits below it.
INLINE void exchange(item_t *held, int bit, bool mirrored) {
  UNROLL_ROUNDS for (uint pair = 0; pair < HELD / 2; pair++) {
    uint low = pair + (pair & -(1 << bit)), high = low ^ (mirrored ? (2 << bit) - 1 : 1 << bit);
    item_t a = held[low], b = held[high];
#if ITEM_BYTES == 4
    held[low] = min(a, b);
    held[high] = max(a, b);
#else
    bool swap = item_precedes(b, a);
    held[low] = swap ? b : a;
    held[high] = swap ? a : b;
#endif
  }
}

// The last `stages` stages of a merge.
INLINE void descend(item_t *held, int stages) {
  UNROLL_ROUNDS for (int bit = HELD_BITS - 1; bit >= 0; bit--) {
    if (bit < stages) exchange(held, bit, false);
  }
}

INLINE void merge_held(item_t *held, int level) {
  exchange(held, level - 1, true);
  descend(held, level - 1);
}

// The first HELD_BITS merges, which need no other work-item.
INLINE void sort_held(local item_t *tile, int levels) {
  local item_t *own = tile + SPREAD(LOCAL_ID * HELD);
  item_t held[HELD];
  UNROLL_ROUNDS for (uint h = 0; h < HELD; h++) held[h] = own[h];
  EACH_LEVEL(merge_held(held, level), 1, min(levels, HELD_BITS));
  UNROLL_ROUNDS for (uint h = 0; h < HELD; h++) own[h] = held[h];
}

// The stages of a merge for the bits below `top`, as many as a work-item can hold.
INLINE void merge_round(local item_t *tile, int top, bool mirrored) {
  int shift = max(top - HELD_BITS, 0);
  uint below = (1 << shift) - 1, first = (LOCAL_ID & ~below) << HELD_BITS | (LOCAL_ID & below);
  local item_t *lower = tile + SPREAD(first);
  local item_t *upper = mirrored ? tile + SPREAD(first ^ below) : lower;
  item_t held[HELD];
  UNROLL_ROUNDS for (uint h = 0; h < HELD; h++) {
    held[h] = (h < HELD / 2 ? lower : upper)[SPREAD(h << shift)];
  }
  if (mirrored) exchange(held, HELD_BITS - 1, true);
  descend(held, top - shift - mirrored);
  UNROLL_ROUNDS for (uint h = 0; h < HELD; h++) {
    (h < HELD / 2 ? lower : upper)[SPREAD(h << shift)] = held[h];
  }
}

// Merges sorted runs into runs of 2^level items.
INLINE void merge(local item_t *tile, int level, bool working) {
  UNROLL_ROUNDS for (int top = level; top > 0; top -= HELD_BITS) {
    if (working) merge_round(tile, top, top == level);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// Sorts each run of 2^levels of the first `slots` items, between two barriers.
INLINE void sort_tile(local item_t *tile, int levels, uint slots) {
  bool working = LOCAL_ID * HELD < slots;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (working) sort_held(tile, levels);
  barrier(CLK_LOCAL_MEM_FENCE);
  EACH_LEVEL(merge(tile, level, working), HELD_BITS + 1, min(levels, TILE_BITS));
}
