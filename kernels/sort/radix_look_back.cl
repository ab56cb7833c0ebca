// How a tile learns the count of a digit in the tiles before it, within one launch.
//
// A post is a count under two bits of state, which step on from pass to pass: what the last pass
// left reads as "nothing yet", so the posts are cleared only once.
#include "group/look_back.cl"

#if ${wide_posts}
#define POST ulong
#else
#define POST uint
#endif
typedef POST post_t;
#define STATE_SHIFT (8 * sizeof(post_t) - 2)
#define NOTHING_YET 0
#define OWN_COUNT 1
#define RUNNING_COUNT 2
// Reading several posts at once hides the latency of all but one.
#define WINDOW 2

INLINE void post_count(global post_t *at, uint pass, uint state, post_t count) {
  PASTE(post_, POST)(at, (post_t)(2 * pass + state) << STATE_SHIFT | count);
}

// `own` is the post of this tile, which has `before` others in its row.
INLINE post_t count_before(global post_t *own, uint pass, uint before) {
  post_t sum = 0;
  for (uint taken = 0; taken < before;) {
    post_t posts[WINDOW];
    UNROLL for (uint w = 0; w < WINDOW; w++) {
      posts[w] = PASTE(peek_, POST)(own - (size_t)min(taken + w + 1, before) * DIGITS);
    }
    UNROLL for (uint w = 0; w < WINDOW; w++) {
      uint state = ((uint)(posts[w] >> STATE_SHIFT) - 2 * pass) & 3;
      if (state == NOTHING_YET) break;
      sum += posts[w] << 2 >> 2;
      if (state == RUNNING_COUNT) return sum;
      taken++;
    }
  }
  return sum;
}
