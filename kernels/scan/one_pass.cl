// Each group scans one tile of a long row, and looks back for the total of the tiles before it.
#include "group/look_back.cl"
#include "scan/common.cl"

#define ROUNDS ${rounds}
#define STRETCH (ROUNDS * WARP * LANES)

typedef struct {
  warp_room_t warp;
  one_t warp_totals[WARPS];
  uint ticket;
} room_t;

// Takes a total from each warp's last lane, and returns that of the warps before this one.
INLINE one_t scan_warps(local room_t *room, one_t value, one_t nothing, one_t *total) {
  group_sync();
  if (LANE_ID == WARP - 1) room->warp_totals[WARP_ID] = value;
  group_sync();
  one_t before = nothing, all = nothing;
  UNROLL for (uint warp = 0; warp < WARPS; warp++) {
    if (warp == WARP_ID) before = all;
    all = COMBINE_ONE(all, room->warp_totals[warp]);
  }
  *total = all;
  return before;
}

// Each word of a slot has a bit above it to say that it is there.
INLINE void post(global ulong *slot, one_t value) {
  parcel_t parcel = {{0}};
  parcel.value = value;
  UNROLL for (uint w = 0; w < WORDS; w++) post_ulong(slot + w, 1ul << 32 | parcel.words[w]);
}

INLINE one_t await(global ulong *slot) {
  parcel_t parcel;
  for (ulong ready = 0; !(ready >> 32);) {
    ready = ~0ul;
    UNROLL for (uint w = 0; w < WORDS; w++) {
      ulong word = peek_ulong(slot + w);
      parcel.words[w] = word;
      ready &= word;
    }
  }
  return parcel.value;
}

INLINE one_t look_back(local room_t *room, global ulong *slots, uint tile, one_t total,
                       one_t nothing) {
  if (LOCAL_ID == 0 && !closes_block(tile)) post(slots + tile * WORDS, total);
  int slot = slot_to_await(tile);
  one_t seen = slot < 0 ? nothing : await(slots + slot * WORDS), before;
  scan_warps(room, scan_warp(&room->warp, seen, LANE_ID), nothing, &before);
  if (LOCAL_ID == 0 && closes_block(tile)) post(slots + tile * WORDS, COMBINE_ONE(before, total));
  return before;
}

// The board starts as zeros: a counter, then a slot for each tile. A row of one tile needs none.
KERNEL scan_one_pass(axis_t tiles, index_t length, one_element_t identity, global ulong *board,
                     HOLES) {
  local room_t room;
  const one_t nothing = one_fn(splat)(identity);
  index_t row = ${looks_back} ? tile_in_order((global uint *)board, &room.ticket) : GROUP_ID;
  index_t tile = axis_peel(&row, tiles), end = (row + 1) * length;
  index_t first = row * length + (tile * WARPS + WARP_ID) * STRETCH + LANE_ID * LANES;
  index_t last = row * length + (length - 1) / LANES * LANES;

  // Each warp scans its stretch in registers. Lanes past the row's end reach nothing that is kept.
  load_t lanes[ROUNDS];
  one_t carry = nothing, total;
  UNROLL for (uint r = 0; r < ROUNDS; r++) lanes[r] = load(min(first + r * WARP * LANES, last));
  UNROLL for (uint r = 0; r < ROUNDS; r++) {
    lanes[r] = scan_round(&room.warp, lanes[r], &carry, identity);
  }

  carry = scan_warps(&room, carry, nothing, &total);
#if ${looks_back}
  global ulong *slots = board + 1 + row * axis_length(tiles) * WORDS;
  carry = COMBINE_ONE(look_back(&room, slots, tile, total, nothing), carry);
#endif
  UNROLL for (uint r = 0; r < ROUNDS; r++) {
    index_t i = first + r * WARP * LANES;
    if (i < end) store(i, carry_into(carry, lanes[r]), end - i);
  }
}
