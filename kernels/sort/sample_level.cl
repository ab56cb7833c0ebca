// What counting and dealing share. A level cuts each segment of the row into `fan` pieces, and an
// item's digit says which is its own. The first level reads the keys, and the others read `from`.
#include "sort/key.cl"
#include "sort/sample.cl"

#define FIRST_LEVEL ${first_level}
#define HELD ${held}
#define TILE (GROUP * HELD)
// Each digit has a counter in each column, so that neighbouring work-items rarely meet in a bank.
#define COLUMNS 16
#define COUNTER(digit) ((digit)*COLUMNS + LOCAL_ID % COLUMNS)
#define OWN_COUNTER(column) (LOCAL_ID * COLUMNS + ((column) + LOCAL_ID / 2) % COLUMNS)

#if INLINE_PTX
#define EACH_HELD UNROLL for (uint h = 0; h < HELD; h++)
#else
#define EACH_HELD NO_UNROLL for (uint h = 0; h < HELD; h++)
#endif
#define IS_GIVEN(count) ((int)(h * GROUP) < (int)(count - LOCAL_ID))

// A piece becomes `leaves` buckets in the end. Each segment has `teams` groups.
#define LEVEL_PARAMETERS                                                                           \
  global uint *state, uint bounds_at, uint cursors_at, global const word_t *restrict splitters,    \
      uint fan, uint leaves, axis_t teams, word_t flip, global const item_t *restrict from

#if FIRST_LEVEL
#define FETCH(place) make_item(plain_keys(load(place), flip), place)
#else
#define FETCH(place) from[place]
#endif

INLINE uint depth_of(uint fan) { return 32 - clz(fan - 1); }

// Lays a segment's splitters out as a heap, in which the nodes of one depth lie side by side.
INLINE void plant_tree(local word_t *tree, global const word_t *splitters, uint segment, uint fan,
                       uint leaves) {
  uint node = LOCAL_ID, depth = depth_of(fan);
  if (node == 0 || node >> depth) return;
  uint below = depth - (32 - clz(node)), digit = ((2 * node + 1) << below) - (1 << depth);
  tree[node] = digit < fan ? splitters[(segment * fan + digit) * leaves] : (word_t)(-1);
}

// A tile that is cut short repeats its last item.
INLINE void fetch_tile(item_t *held, global const item_t *from, uint first, uint count, word_t flip,
                       HOLES) {
  if (INLINE_PTX && count == TILE) {
    EACH_HELD held[h] = FETCH((size_t)(first + LOCAL_ID) + h * GROUP);
  } else {
    EACH_HELD held[h] = FETCH(first + min(LOCAL_ID + h * GROUP, count - 1));
  }
}

INLINE void find_digits(local const word_t *tree, uint fan, const item_t *held, uint *digits) {
  const uint depth = depth_of(fan);
  const word_t root = tree[1];
  // Nodes are offsets in bytes, which saves a multiplication a step.
  const uint size = sizeof(word_t);
  EACH_HELD digits[h] = root < item_key(held[h]) ? 3 * size : 2 * size;
  NO_UNROLL for (uint step = 1; step < depth; step++) {
    EACH_HELD {
      word_t splitter = *(local const word_t *)((local const uchar *)tree + digits[h]);
      digits[h] = 2 * digits[h] + (splitter < item_key(held[h]) ? size : 0);
    }
  }
  EACH_HELD digits[h] = digits[h] / size - (1 << depth);
}
