// The second of two passes: each group stores its marked values after those of earlier groups.
#include "compact/marks.cl"
#define TILE ${tile}

#if CPU_SHAPED
#include "compact/vector.cl"

// A group takes a span.
KERNEL compact_place(index_t size, axis_t span, global const ushort *restrict all_marks,
                     global const uint *restrict counts, global const uint *restrict starts,
                     HOLES) {
  index_t out = 0, length = axis_length(span) * TILE;
  for (uint group = 0; group < GROUP_ID; group++) out += counts[group];
  index_t end = out + counts[GROUP_ID];
  // Skipping pays only where most vectors are empty: elsewhere the branch is mispredicted.
  bool sparse = counts[GROUP_ID] < length / 64;
  NO_UNROLL for (index_t i = GROUP_ID * length; out < end; i += 16) {
    if (sparse)
      while (!all_marks[i / 16]) i += 16;
    out = store_marked(i, all_marks[i / 16], out, end, PASS_HOLES);
  }
}
#else
#include "group/scan.cl"

// Lists the marked ones of 32 elements for each work-item, and returns how many there are.
INLINE uint list_marked(local group_room_t *room, uint marks, local ushort *list) {
  uint total, at = group_scan(room, popcount(marks), &total);
  for (; marks; marks &= marks - 1) list[at++] = LOCAL_ID * 32 + 31 - clz(marks & -marks);
  group_sync();
  return total;
}

// A group takes a tile.
KERNEL compact_place(index_t size, axis_t span, global const uint *restrict all_marks,
                     global const uint *restrict counts, global const uint *restrict starts,
                     HOLES) {
  local group_room_t room;
  local ushort list[32 * GROUP];
  index_t first = GROUP_ID * TILE, out = LOCAL_ID == 0 ? starts[GROUP_ID] : 0;
  uint marks = all_marks[first / 32 + LOCAL_ID], spans_before = axis_divide(GROUP_ID, span);
  _Pragma("unroll 4") for (uint s = LOCAL_ID; s < spans_before; s += GROUP) out += counts[s];
  out = group_sum_wide(&room, out);

  NO_UNROLL for (uint done = 0; done < TILE; done += 32 * GROUP, first += 32 * GROUP) {
    if (done) marks = all_marks[first / 32 + LOCAL_ID];
    uint count = list_marked(&room, marks, list);
    // A short first turn lines the others up with the cache's sectors.
    uint at = LOCAL_ID - (uint)(out % WARP);
    if (at < count) store(out + at, values(first + list[at]), 1);
    _Pragma("unroll 4") for (at += GROUP; at < count; at += GROUP) {
      store(out + at, values(first + list[at]), 1);
    }
    out += count;
  }
}
#endif
