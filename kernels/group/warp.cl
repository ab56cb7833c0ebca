// Exchanges within a warp: WARP neighbouring work-items, whatever the hardware runs together.
// Without PTX they go through a `local warp_room_t` and barriers, so the whole group must make each
// call together.
#ifndef GROUP_WARP_CL
#define GROUP_WARP_CL

#define WARP (GROUP < 32 ? GROUP : 32)
#define WARPS (GROUP / WARP)
#define WARP_ID (LOCAL_ID / WARP)
#define LANE_ID (LOCAL_ID % WARP)
#define LANES_BELOW ((1u << LANE_ID) - 1)
#define WARP_PTX (INLINE_PTX && GROUP >= 32)

typedef struct {
  uint words[WARP_PTX ? 1 : GROUP];
} warp_room_t;

// Orders the local memory accesses of the whole group.
INLINE void group_sync(void) {
#if GROUP > 1
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

#if WARP_PTX
// Orders the local memory accesses of one warp.
INLINE void warp_sync(void) { __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }

// The value that `lane` gave.
INLINE uint warp_shuffle(local warp_room_t *room, uint value, uint lane) {
  uint got;
  __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, -1;" : "=r"(got) : "r"(value), "r"(lane));
  return got;
}

// The value from `distance` lanes below, or this lane's own if there is none.
INLINE uint warp_shuffle_up(local warp_room_t *room, uint value, uint distance) {
  uint got;
  __asm__ volatile("shfl.sync.up.b32 %0, %1, %2, 0, -1;" : "=r"(got) : "r"(value), "r"(distance));
  return got;
}

// A bit for each lane that votes true.
INLINE uint warp_ballot(local warp_room_t *room, bool vote) {
  uint votes;
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                   : "=r"(votes)
                   : "r"((uint)vote));
  return votes;
}

// A bit for each lane that gave the same value, which must be below 2^bits.
INLINE uint warp_match(local warp_room_t *room, uint value, int bits) {
  uint peers = ~0u;
  UNROLL for (int bit = 0; bit < bits; bit++) {
    bool set = value >> bit & 1;
    uint votes = warp_ballot(room, set);
    peers &= set ? votes : ~votes;
  }
  return peers;
}

// The sum over this lane and those below it.
INLINE uint warp_scan(local warp_room_t *room, uint value) {
  UNROLL for (uint distance = 1; distance < WARP; distance *= 2) {
    __asm__ volatile("{ .reg .pred p; .reg .u32 below; shfl.sync.up.b32 below|p, %0, %1, 0, -1;"
                     "@p add.u32 %0, %0, below; }"
                     : "+r"(value)
                     : "r"(distance));
  }
  return value;
}
#else
INLINE void warp_sync(void) { group_sync(); }

// Shows a value to the warp, and returns the warp's values. They last until the next call.
INLINE local const uint *warp_share(local warp_room_t *room, uint value) {
  group_sync();
  room->words[LOCAL_ID] = value;
  group_sync();
  return room->words + WARP_ID * WARP;
}

INLINE uint warp_shuffle(local warp_room_t *room, uint value, uint lane) {
  return WARP == 1 ? value : warp_share(room, value)[lane];
}

INLINE uint warp_shuffle_up(local warp_room_t *room, uint value, uint distance) {
  return warp_shuffle(room, value, LANE_ID >= distance ? LANE_ID - distance : LANE_ID);
}

INLINE uint warp_lanes_holding(local const uint *values, uint wanted) {
  uint lanes = 0;
  for (uint lane = 0; lane < WARP; lane++) lanes |= (uint)(values[lane] == wanted) << lane;
  return lanes;
}

INLINE uint warp_ballot(local warp_room_t *room, bool vote) {
  return warp_lanes_holding(warp_share(room, vote), 1);
}

INLINE uint warp_match(local warp_room_t *room, uint value, int bits) {
  return warp_lanes_holding(warp_share(room, value), value);
}

INLINE uint warp_scan(local warp_room_t *room, uint value) {
  local const uint *values = warp_share(room, value);
  uint sum = 0;
  for (uint lane = 0; lane < WARP; lane++) sum += lane <= LANE_ID ? values[lane] : 0;
  return sum;
}
#endif

INLINE uint warp_last(local warp_room_t *room, uint value) {
  return warp_shuffle(room, value, WARP - 1);
}

INLINE uint warp_sum(local warp_room_t *room, uint value) {
  return warp_last(room, warp_scan(room, value));
}

#endif
