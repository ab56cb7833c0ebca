// Turns the counts of a segment's pieces into their starts, and gives up if one exceeds `most`.
#include "group/scan.cl"
#include "sort/sample.cl"

KERNEL sample_starts(global uint *state, uint bounds_at, uint cursors_at, uint fan, uint most) {
  local group_room_t room;
  global uint *own = state + cursors_at + GROUP_ID * fan + LOCAL_ID;
  uint count = LOCAL_ID < fan ? *own : 0, total;
  uint start = state[bounds_at + GROUP_ID] + group_scan(&room, count, &total);
  if (LOCAL_ID < fan) *own = start;
  if (count > most) atomic_or(&state[GAVE_UP_AT], 1);
}
