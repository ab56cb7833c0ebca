// Prefix sums across a group. The whole group makes each call together, with one
// `local group_room_t`, whose `warp` also serves the calls of group/warp.cl.
#ifndef GROUP_SCAN_CL
#define GROUP_SCAN_CL
#include "group/warp.cl"

typedef struct {
  warp_room_t warp;
  uint warp_totals[WARPS];
} group_room_t;

// Takes a value from each warp's last lane, and returns the sum over the warps before this one.
INLINE uint group_scan_warps(local group_room_t *room, uint value, uint *total) {
  group_sync();
  if (LANE_ID == WARP - 1) room->warp_totals[WARP_ID] = value;
  group_sync();
  uint before = 0, all = 0;
  UNROLL for (uint warp = 0; warp < WARPS; warp++) {
    if (warp == WARP_ID) before = all;
    all += room->warp_totals[warp];
  }
  *total = all;
  return before;
}

// The sum over the work-items before this one.
INLINE uint group_scan(local group_room_t *room, uint value, uint *total) {
  uint through = warp_scan(&room->warp, value);
  return group_scan_warps(room, through, total) + through - value;
}

INLINE uint group_sum(local group_room_t *room, uint value) {
  uint total;
  group_scan(room, value, &total);
  return total;
}

// The sum of numbers below 2^48.
INLINE index_t group_sum_wide(local group_room_t *room, index_t value) {
#if WIDE_INDEX
  return group_sum(room, value & 0xffffff) + ((index_t)group_sum(room, value >> 24) << 24);
#else
  return group_sum(room, value);
#endif
}

#endif
