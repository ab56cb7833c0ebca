// Sorts a few short rows by counting, for each element, those that come before it. That is much
// work, but the whole device shares it: each group reads a whole row and places MINE of it.
#include "sort/key.cl"
#include "sort/result.cl"

#define TEAM ${team}
#define MINE (GROUP / TEAM)
#define LOADS 4

KERNEL sort_census(uint length, axis_t groups_in_row, word_t flip, HOLES) {
  local word_t keys[${capacity}];
  local uint ranks[MINE];
  index_t row = GROUP_ID;
  uint own = axis_peel(&row, groups_in_row) * MINE + LOCAL_ID / TEAM, member = LOCAL_ID % TEAM;

  // Read the row. A work-item's loads are all under way before it waits for the first.
  for (uint batch = LOCAL_ID; batch < length; batch += LOADS * GROUP) {
    load_t values[LOADS];
    UNROLL for (uint l = 0; l < LOADS; l++) {
      values[l] = load(row * length + min(batch + l * GROUP, length - 1));
    }
    UNROLL for (uint l = 0; l < LOADS; l++) {
      uint place = batch + l * GROUP;
      if (place < length) keys[place] = placed_keys(values[l], flip, place);
    }
  }
  if (member == 0) ranks[LOCAL_ID / TEAM] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  // Count. An equal key comes first only if it stood first.
  word_t key = keys[min(own, length - 1)];
  uint rank = 0, other = member;
  _Pragma("unroll 8") for (; other < min(own, length); other += TEAM) rank += keys[other] <= key;
  _Pragma("unroll 8") for (; other < length; other += TEAM) rank += keys[other] < key;
  atomic_add(&ranks[LOCAL_ID / TEAM], rank);
  barrier(CLK_LOCAL_MEM_FENCE);

  if (member > 0 || own >= length) return;
  index_t i = row * length + ranks[LOCAL_ID / TEAM];
  STORE_VALUES(i, key, 1);
  STORE_PLACES(i, own, 1);
}
