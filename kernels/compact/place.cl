// The second of two passes: each group stores its marked elements after those of earlier groups.
#if CPU_SHAPED
#include "compact/vector.cl"

KERNEL compact_place(index_t size, index_t span, global const ushort *restrict all_marks,
                     global const uint *restrict counts, HOLES) {
  index_t out = 0;
  for (uint group = 0; group < GROUP_ID; group++) out += counts[group];
  index_t end = out + counts[GROUP_ID];
  // Skipping pays only where most vectors are empty: elsewhere the branch is mispredicted.
  bool sparse = counts[GROUP_ID] < span / 64;
  NO_UNROLL for (index_t i = GROUP_ID * span; out < end; i += TILE) {
    if (sparse)
      while (!all_marks[i / TILE]) i += TILE;
    out = store_marked(i, all_marks[i / TILE], out, end, PASS_HOLES);
  }
}
#else
#include "compact/tile.cl"

KERNEL compact_place(index_t size, index_t span, global const uint *restrict all_marks,
                     global const uint *restrict counts, HOLES) {
  local group_room_t room;
  local ushort lists[WARPS][STRETCH];
  index_t first = GROUP_ID * span, end = counts[GROUP_ID] ? min(first + span, size) : 0, out = 0;
  uint next_marks = all_marks[first / 32 + LOCAL_ID];
  for (uint group = LOCAL_ID; group < GROUP_ID; group += GROUP) out += counts[group];
  out = group_sum_wide(&room, out);

  NO_UNROLL for (index_t tile = first; tile < end; tile += TILE) {
    uint marks = next_marks, total;
    if (tile + TILE < end) next_marks = all_marks[(tile + TILE) / 32 + LOCAL_ID];
    uint count = list_marked(&room.warp, marks, lists[WARP_ID]);
    uint before = group_scan_warps(&room, count, &total);
    store_listed(tile, lists[WARP_ID], count, out + before, PASS_HOLES);
    out += total;
    warp_sync();
  }
}
#endif
