// Each warp streams through several whole rows, which may start anywhere in its vectors.
#include "scan/common.cl"

// How many elements of its row come before each lane, but at most one more than its lane number.
// `left` lanes finish an earlier row, and `inverse` is 256 / period, rounded up.
INLINE reach_t reaches(int left, int period, int inverse) {
  reach_t lane = reach_fn(lane_numbers)(), beyond = lane - left;
  return beyond < 0 ? lane + 1 : beyond - (beyond * inverse >> 8) * period;
}

KERNEL scan_short_rows(index_t size, axis_t row, index_t span, one_element_t identity, HOLES) {
  local warp_room_t room;
  const index_t length = axis_length(row), first = (GROUP_ID * WARPS + WARP_ID) * span;
  const index_t end = min(first + span, size);
  const int period = min(length, (index_t)LANES), inverse = (255 + period) / period;
  one_t carry = one_fn(splat)(identity);
  NO_UNROLL for (index_t done = 0; done < (GROUP > 1 ? span : end - first); done += WARP * LANES) {
    index_t i = first + done + LANE_ID * LANES, quotient = i, column = axis_peel(&quotient, row);
    int left = column ? min(length - column, (index_t)LANES) : 0;
    load_t lanes = i < end ? load(i) : load_fn(splat)(identity);

    // Within the vector.
    reach_t reach = reaches(left, period, inverse);
    UNROLL for (int distance = 1; distance < LANES; distance *= 2) {
      lanes = load_fn(where)(reach_fn(ge)(reach, (reach_t)(distance)),
                             COMBINE(shift_lanes(lanes, distance, identity), lanes), lanes);
    }

    // Across the warp, as far down as the row of the vector's last element goes.
    index_t vectors_below = left == LANES ? (column + LANES - 1) / LANES : 0;
    one_t through = scan_warp(&room, last_lane(lanes), min(vectors_below, (index_t)LANE_ID));
    if (vectors_below > LANE_ID) through = COMBINE_ONE(carry, through);
    one_t below = from_below(&room, through, 1), before = LANE_ID ? below : carry;
    carry = from_lane(&room, through, WARP - 1);
    if (i < end) store(i, load_fn(first_lanes)(left, carry_into(before, lanes), lanes), end - i);
  }
}
