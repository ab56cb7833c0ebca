// Moves each item to its piece. A group orders a tile by digit in local memory, so that it can
// write runs of neighbours, and claims room for each run with one atomic addition.
#include "group/scan.cl"
#include "sort/sample_level.cl"

typedef struct {
  union {
    uint counters[GROUP * COLUMNS]; // first counts, then the first slots of what they counted
    item_t tile[TILE];
  };
  uchar digits[TILE];
  uint moves[GROUP]; // from a digit's slots in the tile to its places in the row
  word_t tree[GROUP];
  group_room_t group;
} room_t;

// Gives the first slot and the count of this work-item's digit.
INLINE uint lay_out_tile(local room_t *room, uint fan, uint *count) {
  uint total, sum = 0;
  if (LOCAL_ID < fan) {
    UNROLL for (uint column = 0; column < COLUMNS; column++) {
      sum += room->counters[OWN_COUNTER(column)];
    }
  }
  uint start = group_scan(&room->group, sum, &total), slot = start;
  if (LOCAL_ID < fan) {
    UNROLL for (uint column = 0; column < COLUMNS; column++) {
      uint counted = room->counters[OWN_COUNTER(column)];
      room->counters[OWN_COUNTER(column)] = slot;
      slot += counted;
    }
  }
  *count = sum;
  return start;
}

#define EACH_GIVEN EACH_HELD if (whole || IS_GIVEN(count))

INLINE void deal_tile(local room_t *room, global uint *cursors, uint fan, const item_t *held,
                      uint count, bool whole, global item_t *to) {
  // Count the digits. Each item notes how many came before it in its counter, above its digit.
  uint notes[HELD];
  find_digits(room->tree, fan, held, notes);
  EACH_GIVEN notes[h] += atomic_add(&room->counters[COUNTER(notes[h])], GROUP);
  group_sync();

  // Claim room in the row, and order the tile meanwhile.
  uint own_count, start = lay_out_tile(room, fan, &own_count) / GROUP;
  own_count /= GROUP;
  uint place = own_count ? atomic_add(&cursors[LOCAL_ID], own_count) : 0;
  group_sync();
  EACH_GIVEN notes[h] += room->counters[COUNTER(notes[h] % GROUP)];
  group_sync();
  EACH_GIVEN {
    room->tile[notes[h] / GROUP] = held[h];
    room->digits[notes[h] / GROUP] = notes[h] % GROUP;
  }
  room->moves[LOCAL_ID] = place - start;
  group_sync();

  EACH_GIVEN {
    uint slot = LOCAL_ID + h * GROUP;
    to[room->moves[room->digits[slot]] + slot] = room->tile[slot];
  }
}

KERNEL sample_deal(LEVEL_PARAMETERS, global item_t *restrict to, HOLES) {
  local room_t room;
  index_t segment = GROUP_ID;
  uint first = axis_peel(&segment, teams) * TILE;
  first += state[bounds_at + segment];
  uint end = state[bounds_at + segment + 1], count = min(end - first, (uint)TILE);
  if (first >= end || state[GAVE_UP_AT]) return;
  item_t held[HELD];
  fetch_tile(held, from, first, count, flip, PASS_HOLES);
  plant_tree(room.tree, splitters, segment, fan, leaves);
  for (uint c = LOCAL_ID; c < fan * COLUMNS; c += GROUP) room.counters[c] = 0;
  group_sync();
  global uint *cursors = state + cursors_at + segment * fan;
  if (INLINE_PTX && count == TILE)
    deal_tile(&room, cursors, fan, held, TILE, true, to);
  else
    deal_tile(&room, cursors, fan, held, count, false, to);
}
