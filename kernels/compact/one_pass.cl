// Marks and stores in one launch, into room for every element, and leaves the count in board[0].
#include "compact/marks.cl"

#if CPU_SHAPED
#include "compact/vector.cl"

KERNEL compact_one_pass(index_t size, global ulong *board, HOLES) {
  index_t out = 0;
  NO_UNROLL for (index_t i = 0; i < size; i += 16) {
    out = store_marked(i, first_marks(mark_lanes(i, PASS_HOLES), size - i), out, size, PASS_HOLES);
  }
  board[0] = out;
}
#else
#include "group/look_back.cl"
#include "group/scan.cl"

// Each warp has its own stretch of the tile, which it loads in rounds of four elements a lane. A
// work-item's marks from all rounds share a word.
#define ROUNDS ${rounds}
#define ROUND (WARP * 4)
#define STRETCH (ROUNDS * ROUND)
#define TILE (WARPS * STRETCH)

// Lists the warp's marked values in order, and returns how many there are.
INLINE uint list_marked(local warp_room_t *room, uint marks, const values_t *loaded,
                        local values_element_t *list) {
  // A round has at most 128 marks, so one scan counts four rounds, each in a byte.
  uint pairs = marks - (marks >> 1 & 0x55555555);
  uint fours = (pairs & 0x33333333) + (pairs >> 2 & 0x33333333);
  uint before[2], totals[2], count = 0;
  UNROLL for (uint odd = 0; odd < 2 && odd < ROUNDS; odd++) {
    uint own = fours >> 4 * odd & 0x0f0f0f0f, through = warp_scan(room, own);
    before[odd] = through - own;
    totals[odd] = warp_last(room, through);
  }
  UNROLL for (uint round = 0; round < ROUNDS; round++) {
    values_element_t elements[4];
    values_fn(unpack)(loaded[round], elements);
    local values_element_t *next = list + count + (before[round % 2] >> round / 2 * 8 & 255);
    UNROLL for (uint lane = 0; lane < 4; lane++) {
      if (marks >> (4 * round + lane) & 1) *next++ = elements[lane];
    }
    count += totals[round % 2] >> round / 2 * 8 & 255;
  }
  return count;
}

// Returns the count before a tile. Each slot holds a count plus 1.
INLINE index_t look_back(local group_room_t *room, global ulong *slots, uint tile, uint count) {
  int slot = slot_to_await(tile);
  index_t before = group_sum_wide(room, slot < 0 ? 0 : await_ulong(slots + slot) - 1);
  if (LOCAL_ID == 0 && closes_block(tile)) post_ulong(slots + tile, (ulong)before + count + 1);
  return before;
}

INLINE void store_listed(local const values_element_t *list, uint count, index_t out, HOLES) {
  // A short first turn lines the others up with the cache's sectors.
  uint at = LANE_ID - (uint)(out % WARP);
  if (at < count) store(out + at, store_fn(splat)(list[at]), 1);
  _Pragma("unroll 4") for (at += WARP; at < count; at += WARP) {
    store(out + at, store_fn(splat)(list[at]), 1);
  }
}

// With several tiles, the board starts as zeros and goes on with a counter and a slot for each.
KERNEL compact_one_pass(index_t size, global ulong *board, HOLES) {
  local group_room_t room;
  local values_element_t lists[WARPS][STRETCH];
  local uint ticket;
  uint tile = ${looks_back} ? tile_in_order((global uint *)(board + 1), &ticket) : 0;
  index_t first = (index_t)tile * TILE + WARP_ID * STRETCH + LANE_ID * 4;

  // Load.
  values_t loaded[ROUNDS];
  uint marks = 0, total;
  UNROLL for (uint round = 0; round < ROUNDS; round++) {
    marks |= mark_lanes(vector_within(first + round * ROUND, size), PASS_HOLES) << 4 * round;
    loaded[round] = values(vector_within(first + round * ROUND, size));
  }
  index_t left = size - min(first, size);
  marks = first_marks(marks, left / ROUND * 4 + min(left % ROUND, (index_t)4));

  // The count goes out first, since later tiles wait for it.
  uint before = group_scan_warps(&room, warp_scan(&room.warp, count_marks(marks)), &total);
  if (${looks_back} && LOCAL_ID == 0 && !closes_block(tile))
    post_ulong(board + 2 + tile, total + 1);
  uint count = list_marked(&room.warp, marks, loaded, lists[WARP_ID]);
  warp_sync();

  index_t out = ${looks_back} ? look_back(&room, board + 2, tile, total) : 0;
  if (LOCAL_ID == 0 && tile == get_num_groups(0) - 1) board[0] = out + total;
  store_listed(lists[WARP_ID], count, out + before, PASS_HOLES);
}
#endif
