// Gives the items of a warp their slots in the tile, stably.
#include "group/warp.cl"

typedef struct {
  uint cursors[DIGITS]; // first the warp's counts, then its next slots
#if !WARP_PTX
  uint lanes[DIGITS]; // a bit for each lane that has the digit now
#endif
} ranks_t;

INLINE void clear_ranks(local ranks_t *ranks) {
  for (uint digit = LANE_ID; digit < DIGITS; digit += WARP) {
    ranks->cursors[digit] = 0;
#if !WARP_PTX
    ranks->lanes[digit] = 0;
#endif
  }
  warp_sync();
}

// As warp_match, in forms that take half the instructions, or no loop over the lanes.
INLINE uint lanes_with(local ranks_t *ranks, uint digit) {
#if WARP_PTX
  uint peers = ~0u;
  UNROLL for (uint bit = 1; bit < DIGITS; bit *= 2) {
    __asm__ volatile("{ .reg .pred p; .reg .b32 v; and.b32 v, %1, %2; setp.ne.u32 p, v, 0;"
                     "vote.sync.ballot.b32 v, p, -1; @!p not.b32 v, v; and.b32 %0, %0, v; }"
                     : "+r"(peers)
                     : "r"(digit), "r"(bit));
  }
  return peers;
#else
  atomic_or(&ranks->lanes[digit], 1u << LANE_ID);
  warp_sync();
  return ranks->lanes[digit];
#endif
}

INLINE uint claim_slot(local ranks_t *ranks, uint digit) {
  uint peers = lanes_with(ranks, digit);
  uint slot = ranks->cursors[digit] + popcount(peers & LANES_BELOW);
  warp_sync();
  if (peers >> LANE_ID == 1) {
    ranks->cursors[digit] = slot + 1;
#if !WARP_PTX
    ranks->lanes[digit] = 0;
#endif
  }
  warp_sync();
  return slot;
}
