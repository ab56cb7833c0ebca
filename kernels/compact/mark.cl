// The first of two passes: packs the mask into bits, and counts them in each group's span.
#if CPU_SHAPED
#include "compact/vector.cl"

KERNEL compact_mark(index_t size, index_t span, global ushort *restrict all_marks,
                    global uint *restrict counts, HOLES) {
  index_t first = GROUP_ID * span, end = min(first + span, size);
  uint count = 0;
  NO_UNROLL for (index_t i = first; i < end; i += TILE) {
    uint marks = mark_vector(i, size, PASS_HOLES);
    all_marks[i / TILE] = marks;
    count += count_marks(marks);
  }
  counts[GROUP_ID] = count;
}
#else
#include "compact/tile.cl"

KERNEL compact_mark(index_t size, index_t span, global uint *restrict all_marks,
                    global uint *restrict counts, HOLES) {
  local group_room_t room;
  index_t first = GROUP_ID * span, end = min(first + span, size);
  uint count = 0;
  NO_UNROLL for (index_t tile = first; tile < end; tile += TILE) {
    uint marks = mark_tile(tile, size, PASS_HOLES);
    all_marks[tile / 32 + LOCAL_ID] = marks;
    count += popcount(marks);
  }
  count = group_sum(&room, count);
  if (LOCAL_ID == 0) counts[GROUP_ID] = count;
}
#endif
