// A GPU's tile of a mask. Each warp has its own stretch, which it loads in ROUNDS rounds of four
// elements a lane, so that a work-item's marks fill one word.
#include "group/scan.cl"

#define ROUNDS 8
#define ROUND (WARP * 4)
#define STRETCH (ROUNDS * ROUND)
#define TILE (WARPS * STRETCH)

// The sum of numbers below 2^48.
INLINE index_t group_sum_wide(local group_room_t *room, index_t value) {
#if WIDE_INDEX
  return group_sum(room, value & 0xffffff) + ((index_t)group_sum(room, value >> 24) << 24);
#else
  return group_sum(room, value);
#endif
}

#ifdef mask_LANES
INLINE uint mark_tile(index_t tile, index_t size, HOLES) {
  index_t first = tile + WARP_ID * STRETCH + LANE_ID * 4, last = (size - 1) / 4 * 4;
  uint marks = 0;
  // No branch stands between the loads, so all are in flight at once.
  UNROLL for (uint round = 0; round < ROUNDS; round++) {
    uchar4 set = mask(min(first + round * ROUND, last));
    marks |= (as_uint(set) * 0x10204080u >> 28) << 4 * round;
  }
  if (tile + TILE <= size) return marks;
  index_t left = size - min(first, size);
  uint inside = left / ROUND * 4 + min(left % ROUND, (index_t)4);
  return inside < 32 ? marks & ((1u << inside) - 1) : marks;
}
#endif

// Lists the marked places of this warp's stretch in order, and returns how many there are.
INLINE uint list_marked(local warp_room_t *room, uint marks, local ushort *list) {
  // A round has at most 128 marks, so one scan counts four rounds, each in a byte.
  uint pairs = marks - (marks >> 1 & 0x55555555);
  uint fours = (pairs & 0x33333333) + (pairs >> 2 & 0x33333333);
  uint before[2], totals[2], count = 0;
  UNROLL for (uint odd = 0; odd < 2; odd++) {
    uint own = fours >> 4 * odd & 0x0f0f0f0f, through = warp_scan(room, own);
    before[odd] = through - own;
    totals[odd] = warp_last(room, through);
  }
  UNROLL for (uint round = 0; round < ROUNDS; round++) {
    local ushort *next = list + count + (before[round % 2] >> round / 2 * 8 & 255);
    UNROLL for (uint lane = 0; lane < 4; lane++) {
      if (marks >> (4 * round + lane) & 1) *next++ = round * ROUND + LANE_ID * 4 + lane;
    }
    count += totals[round % 2] >> round / 2 * 8 & 255;
  }
  return count;
}

#ifdef store_LANES
#ifdef values_LANES
#define CHOSEN(i) values(i)
#else
#define CHOSEN(i) ((long)(i) + 1)
#endif
#define BATCH 4 // loads in flight

// Stores what this warp listed, from position `out` of the result.
INLINE void store_listed(index_t tile, local const ushort *list, uint count, index_t out, HOLES) {
  index_t first = tile + WARP_ID * STRETCH;
  // Starting early lines the warp's stores up with the cache's sectors.
  int start = (int)LANE_ID - (int)(out % WARP);
  NO_UNROLL for (int turn = start; count > 0 && turn < (int)count; turn += BATCH * WARP) {
    store_t chosen[BATCH];
    UNROLL for (int b = 0; b < BATCH; b++) {
      chosen[b] = CHOSEN(first + list[clamp(turn + b * WARP, 0, (int)count - 1)]);
    }
    UNROLL for (int b = 0; b < BATCH; b++) {
      uint at = turn + b * WARP;
      if (at < count) store(out + at, chosen[b], 1);
    }
  }
}
#endif
