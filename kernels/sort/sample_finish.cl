// Sorts a bucket on chip. Between two splitters the keys lie about evenly, so bins that divide that
// range evenly leave each item near its place, and small networks finish the work. Where the keys
// crowd into few bins, the whole network does.
#include "sort/key.cl"

#include "group/scan.cl"
#include "sort/network.cl"
#include "sort/result.cl"
#include "sort/sample.cl"

#define OWNED_BINS 7 // odd, so that work-items find theirs in different banks
#define BINS (GROUP * OWNED_BINS)
#define BATCH 6
#define EACH_OF_BATCH UNROLL_ROUNDS for (int b = 0; b < BATCH; b++)
#define MOST_MENDS 4

typedef struct {
  item_t tile[SPREAD(TILE)];
  uint bins[BINS + WARP], disorder[MOST_MENDS];
  group_room_t group;
} room_t;

typedef struct {
  word_t low;
  uint shift, factor;
} scale_t;

INLINE uint top_bits(word_t word, uint shift) { return word << shift >> (KEY_BITS - 32); }

INLINE scale_t scale_between(word_t low, word_t high) {
  scale_t scale = {low, clz((high - low) | 1)};
  scale.factor = (uint)(BINS << 16) / ((top_bits((high - low) | 1, scale.shift) >> 16) + 1);
  return scale;
}

INLINE uint bin_of(item_t item, scale_t scale) {
  return mul_hi(top_bits(item_key(item) - scale.low, scale.shift), scale.factor);
}

// Counts the items in their bins. Once the bins hold slots, it moves each item to its bin's next.
INLINE void visit_bins(local room_t *room, global const item_t *items, uint count, scale_t scale,
                       bool moves) {
  items += LOCAL_ID;
  NO_UNROLL for (int left = count - LOCAL_ID; left > 0;
                 left -= BATCH * GROUP, items += BATCH * GROUP) {
    // A branch around each atomic operation would cost more than a bin that nobody reads.
    item_t batch[BATCH];
    uint slots[BATCH];
    EACH_OF_BATCH batch[b] = b * GROUP < left ? items[b * GROUP] : 0;
    EACH_OF_BATCH slots[b] =
        atomic_inc(&room->bins[b * GROUP < left ? bin_of(batch[b], scale) : BINS + LANE_ID]);
    EACH_OF_BATCH if (moves && b * GROUP < left) room->tile[SPREAD(slots[b])] = batch[b];
  }
  group_sync();
}

INLINE void fill_by_bins(local room_t *room, global const item_t *items, uint count,
                         scale_t scale) {
  local uint *own = room->bins + LOCAL_ID * OWNED_BINS;
  UNROLL for (uint b = 0; b < OWNED_BINS; b++) own[b] = 0;
  group_sync();
  visit_bins(room, items, count, scale, false);
  uint before[OWNED_BINS], sum = 0, total;
  UNROLL for (uint b = 0; b < OWNED_BINS; b++) {
    before[b] = sum;
    sum += own[b];
  }
  uint start = group_scan(&room->group, sum, &total);
  UNROLL for (uint b = 0; b < OWNED_BINS; b++) own[b] = start + before[b];
  group_sync();
  visit_bins(room, items, count, scale, true);
}

INLINE void pad(local item_t *tile, uint count, uint slots) {
  NO_UNROLL for (uint slot = count + LOCAL_ID; slot < slots; slot += GROUP) tile[SPREAD(slot)] =
      LAST_ITEM;
}

// Merges the two sorted half blocks from slot `first`.
INLINE void merge_halves(local item_t *tile, uint first) {
  local item_t *lower = tile + SPREAD(first), *upper = tile + SPREAD(first + HELD / 2);
  item_t held[HELD];
  UNROLL_ROUNDS for (uint h = 0; h < HELD; h++) held[h] =
      (h < HELD / 2 ? lower : upper)[h % (HELD / 2)];
  merge_held(held, HELD_BITS);
  UNROLL_ROUNDS for (uint h = 0; h < HELD; h++)(h < HELD / 2 ? lower : upper)[h % (HELD / 2)] =
      held[h];
}

// Sorts each work-item's block, then merges across the blocks' seams a few times. Returns whether
// that was enough.
INLINE bool mend(local room_t *room, uint count) {
  if (LOCAL_ID * HELD < count) sort_held(room->tile, HELD_BITS);
  bool in_order = false;
  NO_UNROLL for (uint round = 0; round < MOST_MENDS && !in_order; round++) {
    uint first = LOCAL_ID * HELD + (round % 2 ? 0 : HELD / 2);
    group_sync();
    if (first + HELD / 2 < count) merge_halves(room->tile, first);
    group_sync();
    if (first > 0 && first < count &&
        item_precedes(room->tile[SPREAD(first)], room->tile[SPREAD(first - 1)]))
      atomic_or(&room->disorder[round], 1);
    group_sync();
    in_order = !room->disorder[round];
  }
  return in_order;
}

#if REAL_KEYS && ${with_values}
// Tags the negative ones among the sorted items with `key`, if this bucket has them.
INLINE void restore_signs(local room_t *room, global const uint *state, uint count, word_t key) {
  uint below = 0, listed = state[SPECIAL_COUNT_AT], kind = key == NAN_KEY ? SPECIAL_NAN : 0;
  global const uint2 *specials = (global const uint2 *)(state + SPECIALS_AT);
  for (uint step = TILE; step > 0; step /= 2)
    if (below + step <= count && item_key(room->tile[SPREAD(below + step - 1)]) < key)
      below += step;
  group_sync();
  NO_UNROLL for (uint entry = LOCAL_ID; entry < listed; entry += GROUP) {
    if (specials[entry].y != (kind | SPECIAL_NEGATIVE)) continue;
    uint slot = below;
    for (uint other = 0; other < listed; other++)
      slot += (specials[other].y & SPECIAL_NAN) == kind && specials[other].x < specials[entry].x;
    room->tile[SPREAD(slot)] += make_item(1, 0);
  }
  group_sync();
}
#endif

KERNEL sample_finish(global const uint *restrict state, uint bounds_at,
                     global const word_t *restrict splitters, word_t flip,
                     global const item_t *restrict from, HOLES) {
  local room_t room;
  // The buckets at both ends are slow, so they go first.
  const uint bucket = (GROUP_ID ? GROUP_ID : get_num_groups(0)) - 1;
  const uint first = state[bounds_at + bucket], count = state[bounds_at + bucket + 1] - first;
  const word_t low = splitters[bucket], high = splitters[bucket + 1];
  if (state[GAVE_UP_AT] || count == 0) return;
  if (LOCAL_ID < MOST_MENDS) room.disorder[LOCAL_ID] = 0;

  pad(room.tile, count, (count + HELD - 1) & -HELD);
  fill_by_bins(&room, from + first, count, scale_between(low, high));
  if (!mend(&room, count)) {
    int levels = 32 - clz(count - 1);
    pad(room.tile, count, 1 << levels);
    sort_tile(room.tile, levels, 1 << levels);
  }
#if REAL_KEYS && ${with_values}
  NO_UNROLL for (word_t kind = 0, key = ZERO_KEY; kind < 2; kind++, key = NAN_KEY) {
    if (low < key && key <= high) restore_signs(&room, state, count, key);
  }
#endif

  _Pragma("unroll 4") for (uint slot = LOCAL_ID; slot < count; slot += GROUP) {
    item_t item = room.tile[SPREAD(slot)];
    STORE_VALUES(first + slot, item_key(item), 1);
    STORE_PLACES(first + slot, item_place(item), 1);
  }
}
