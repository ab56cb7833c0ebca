// One pass of the radix sort. A group orders a tile by digit in local memory, so that it can write
// runs of neighbours. Each warp takes a stretch of the tile, WARP items at a time.
#include "group/scan.cl"
#include "sort/radix_pass.cl"
#include "sort/radix_ranks.cl"

#define LAST_PASS ${last_pass}
#define LOOK_BACK ${look_back}
#define HELD ${held}
#define TILE (GROUP * HELD)
// Each work-item keeps the books of OWNED neighbouring digits.
#define OWNED (DIGITS / GROUP)

#if LOOK_BACK
#include "sort/radix_look_back.cl"
#else
typedef ulong post_t;
#endif
#if LAST_PASS
#include "sort/result.cl"
#endif

#if WARP_PTX
#define UNROLL_HELD UNROLL
#else
#define UNROLL_HELD NO_UNROLL
#endif

typedef struct {
  item_t tile[TILE];
  ranks_t ranks[WARPS];
  index_t moves[DIGITS]; // from a digit's slots in the tile to its places in the result
  uint ticket, byte;
  group_room_t group;
} room_t;

// A whole tile needs no test for each item.
INLINE void fetch_tile(item_t *held, global const stored_t *from, index_t row_start, index_t first,
                       uint count, word_t flip, HOLES) {
  uint own = WARP_ID * WARP * HELD + LANE_ID;
  if (WARP_PTX && count == TILE) {
    UNROLL_HELD for (uint h = 0; h < HELD; h++) held[h] = FETCH(row_start, first + own + h * WARP);
  } else {
    UNROLL_HELD for (uint h = 0; h < HELD; h++) {
      held[h] = own + h * WARP < count ? FETCH(row_start, first + own + h * WARP) : LAST_ITEM;
    }
  }
}

// Turns the warps' counts into their first slots, and gives each owned digit's count and first
// slot.
INLINE void lay_out_tile(local room_t *room, uint *counts, uint *starts) {
  uint sum = 0, total;
  for (uint o = 0; o < OWNED; o++) {
    counts[o] = 0;
    UNROLL for (uint warp = 0; warp < WARPS; warp++) {
      counts[o] += room->ranks[warp].cursors[LOCAL_ID * OWNED + o];
    }
    sum += counts[o];
  }
  uint slot = group_scan(&room->group, sum, &total);
  for (uint o = 0; o < OWNED; o++) {
    starts[o] = slot;
    UNROLL for (uint warp = 0; warp < WARPS; warp++) {
      uint count = room->ranks[warp].cursors[LOCAL_ID * OWNED + o];
      room->ranks[warp].cursors[LOCAL_ID * OWNED + o] = slot;
      slot += count;
    }
  }
}

// Where each owned digit starts in the row.
INLINE void find_digits(local room_t *room, global const ulong *totals, index_t *places) {
  index_t sum = 0;
  for (uint o = 0; o < OWNED; o++) {
    places[o] = sum;
    sum += totals[LOCAL_ID * OWNED + o];
  }
  uint total;
#if WIDE_INDEX
  index_t before = group_scan(&room->group, sum & 0xfffff, &total);
  before += (index_t)group_scan(&room->group, sum >> 20, &total) << 20;
#else
  index_t before = group_scan(&room->group, sum, &total);
#endif
  for (uint o = 0; o < OWNED; o++) places[o] += before;
}

INLINE void send(local room_t *room, uint slot, global stored_t *to, uint byte, word_t flip,
                 HOLES) {
  item_t item = room->tile[slot];
  index_t i = room->moves[digit_of(item, byte)] + slot;
#if LAST_PASS
  STORE_VALUES(i, item_key(item), 1);
  STORE_PLACES(i, item_place(item), 1);
#else
  to[i] = item;
#endif
}

INLINE void send_tile(local room_t *room, uint count, global stored_t *to, uint byte, word_t flip,
                      HOLES) {
  if (WARP_PTX && count == TILE) {
    UNROLL_HELD for (uint h = 0; h < HELD; h++) {
      send(room, h * GROUP + LOCAL_ID, to, byte, flip, PASS_HOLES);
    }
  } else {
    NO_UNROLL for (uint slot = LOCAL_ID; slot < count; slot += GROUP) {
      send(room, slot, to, byte, flip, PASS_HOLES);
    }
  }
}

// With LOOK_BACK a span is one tile. Without, `posts` holds the counts of the spans before each.
KERNEL radix_scatter(PASS_PARAMETERS, global stored_t *restrict to, global uint *state,
                     index_t posts_at, uint pass, HOLES) {
  local room_t room;
  local ranks_t *ranks = &room.ranks[WARP_ID];
  if (LOCAL_ID == 0) room.byte = byte;
#if LOOK_BACK
  index_t number = take_tile(state + TICKETS_AT + pass, &room.ticket);
  global post_t *posts = (global post_t *)(state + posts_at) + (size_t)number * DIGITS;
#else
  index_t number = GROUP_ID;
  global post_t *posts = span_counts + (size_t)number * DIGITS;
#endif
  posts += LOCAL_ID * OWNED;
  index_t row = number, before = axis_peel(&row, spans), first = before * span;
  global const ulong *totals = TOTALS(state, row, byte);
  index_t places[OWNED], row_start = row * length;
  if (!LOOK_BACK || before == 0) find_digits(&room, totals, places);
#if !LOOK_BACK
  for (uint o = 0; o < OWNED; o++) places[o] += posts[o];
  for (index_t end = min(first + span, length); first < end; first += TILE)
#endif
  {
    // Fetch the tile, and count its digits.
    uint count = min(length - first, (index_t)TILE);
    item_t held[HELD];
    fetch_tile(held, from, row_start, first, count, flip, PASS_HOLES);
    clear_ranks(ranks);
    UNROLL_HELD for (uint h = 0; h < HELD; h++) {
      atomic_inc(&ranks->cursors[digit_of(held[h], byte)]);
    }
    group_sync();

    // Tell later tiles the counts as early as possible.
    uint counts[OWNED], starts[OWNED];
    lay_out_tile(&room, counts, starts);
#if LOOK_BACK
    for (uint o = 0; o < OWNED; o++) {
      uint state = before ? OWN_COUNT : RUNNING_COUNT;
      post_count(posts + o, pass, state, counts[o] + (before ? 0 : places[o]));
    }
#endif
    group_sync();

    // Order the tile. Finding the digits again is cheaper than the registers to keep them.
    uint same_byte = room.byte;
    UNROLL_HELD for (uint h = 0; h < HELD; h++) {
      room.tile[claim_slot(ranks, digit_of(held[h], same_byte))] = held[h];
    }

    // Find where each digit's run goes, and send it there.
    for (uint o = 0; o < OWNED; o++) {
#if LOOK_BACK
      if (before) places[o] = count_before(posts + o, pass, before);
      post_count(posts + o, pass, RUNNING_COUNT, places[o] + counts[o]);
#endif
      room.moves[LOCAL_ID * OWNED + o] = row_start + places[o] - starts[o];
      places[o] += counts[o];
    }
    group_sync();
    send_tile(&room, count, to, byte, flip, PASS_HOLES);
  }
}
