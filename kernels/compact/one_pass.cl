// Marks and stores in one launch, into room for every element, and leaves the count in board[0].
#if CPU_SHAPED
#include "compact/vector.cl"

KERNEL compact_one_pass(index_t size, global ulong *board, HOLES) {
  index_t out = 0;
  NO_UNROLL for (index_t i = 0; i < size; i += TILE) {
    out = store_marked(i, mark_vector(i, size, PASS_HOLES), out, size, PASS_HOLES);
  }
  board[0] = out;
}
#else
#include "compact/tile.cl"
#include "group/look_back.cl"

// Returns the count before a tile. Each slot holds a count plus 1.
INLINE index_t look_back(local group_room_t *room, global ulong *slots, uint tile, uint count) {
  if (LOCAL_ID == 0 && !closes_block(tile)) post_ulong(slots + tile, count + 1);
  int slot = slot_to_await(tile);
  index_t before = group_sum_wide(room, slot < 0 ? 0 : await_ulong(slots + slot) - 1);
  if (LOCAL_ID == 0 && closes_block(tile)) post_ulong(slots + tile, (ulong)before + count + 1);
  return before;
}

// With several tiles, the board starts as zeros and goes on with a counter and a slot for each.
KERNEL compact_one_pass(index_t size, global ulong *board, HOLES) {
  local group_room_t room;
  local ushort lists[WARPS][STRETCH];
  local uint ticket;
  uint number = ${looks_back} ? take_tile((global uint *)(board + 1), &ticket) : 0, total;
  index_t tile = (index_t)number * TILE;
  uint marks = mark_tile(tile, size, PASS_HOLES);
  uint count = list_marked(&room.warp, marks, lists[WARP_ID]);
  uint before = group_scan_warps(&room, count, &total);
  index_t out = ${looks_back} ? look_back(&room, board + 2, number, total) : 0;
  if (LOCAL_ID == 0 && tile + TILE >= size) board[0] = out + total;
  store_listed(tile, lists[WARP_ID], count, out + before, PASS_HOLES);
}
#endif
