// The first of two passes: each group packs a span of the mask into bits, and counts them.
#include "compact/marks.cl"
#include "group/scan.cl"

#define TILE ${tile}
#define ROUND (GROUP * mask_LANES)
#define IN_FLIGHT (CPU_SHAPED ? 1 : 32 / mask_LANES)
#if mask_LANES == 8
typedef uchar marks_t;
#else
typedef ushort marks_t;
#endif

INLINE uint mark_tile(index_t tile, index_t size, bool whole, global marks_t *all_marks, HOLES) {
  uint count = 0;
  NO_UNROLL for (uint done = 0; done < TILE; done += IN_FLIGHT * ROUND) {
    index_t first = tile + done + LOCAL_ID * mask_LANES;
    uint marks[IN_FLIGHT];
    UNROLL for (uint r = 0; r < IN_FLIGHT; r++) {
      index_t i = first + r * ROUND;
      marks[r] = mark_lanes(whole ? i : vector_within(i, size), PASS_HOLES);
      if (!whole) marks[r] = first_marks(marks[r], size - min(i, size));
    }
    UNROLL for (uint r = 0; r < IN_FLIGHT; r++) {
      all_marks[(first + r * ROUND) / mask_LANES] = marks[r];
      count += count_marks(marks[r]);
    }
  }
  return count;
}

KERNEL compact_mark(index_t size, axis_t span, global marks_t *restrict all_marks,
                    global uint *restrict counts, global uint *restrict starts, HOLES) {
  local group_room_t room;
  index_t tile = GROUP_ID * axis_length(span) * TILE;
  index_t end = min(tile + axis_length(span) * TILE, size);
  uint count = 0;
  NO_UNROLL for (; tile < end; tile += TILE) {
    if (LOCAL_ID == 0) starts[tile / TILE] = count;
    count += group_sum(&room, mark_tile(tile, size, tile + TILE <= size, all_marks, PASS_HOLES));
  }
  if (LOCAL_ID == 0) counts[GROUP_ID] = count;
}
