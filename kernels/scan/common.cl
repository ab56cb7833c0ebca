// What the scans along rows share. `one` is a single lane of `load`.
#include "group/warp.cl"

#define LANES load_LANES
#define COMBINE load_fn(${combine})
#define COMBINE_ONE one_fn(${combine})

// A value as the words that warps and groups exchange.
#define WORDS ((sizeof(one_t) + 3) / 4)
typedef union {
  uint words[WORDS];
  one_t value;
} parcel_t;

INLINE one_t from_lane(local warp_room_t *room, one_t value, uint lane) {
  parcel_t parcel = {{0}};
  parcel.value = value;
  UNROLL for (uint w = 0; w < WORDS; w++) {
    parcel.words[w] = warp_shuffle(room, parcel.words[w], lane);
  }
  return parcel.value;
}

INLINE one_t from_below(local warp_room_t *room, one_t value, uint distance) {
  return from_lane(room, value, (LANE_ID - distance) % WARP);
}

// Combines a value with those of the `reach` lanes below it.
INLINE one_t scan_warp(local warp_room_t *room, one_t value, uint reach) {
  UNROLL for (uint distance = 1; distance < WARP; distance *= 2) {
    one_t below = from_below(room, value, distance);
    if (distance <= reach) value = COMBINE_ONE(below, value);
  }
  return value;
}

INLINE load_t shift_lanes(load_t lanes, int distance, one_element_t identity) {
  one_element_t from[LANES], to[LANES];
  load_fn(unpack)(lanes, from);
  UNROLL for (int lane = 0; lane < LANES; lane++) {
    to[lane] = lane < distance ? identity : from[lane - distance];
  }
  return load_fn(pack)(to);
}

INLINE load_t scan_lanes(load_t lanes, one_element_t identity) {
  UNROLL for (int distance = 1; distance < LANES; distance *= 2) {
    lanes = COMBINE(shift_lanes(lanes, distance, identity), lanes);
  }
  return lanes;
}

INLINE one_t last_lane(load_t lanes) {
  one_element_t elements[LANES];
  load_fn(unpack)(lanes, elements);
  return one_fn(splat)(elements[LANES - 1]);
}

INLINE load_t carry_into(one_t carry, load_t lanes) {
  one_element_t element;
  one_fn(unpack)(carry, &element);
  return COMBINE(load_fn(splat)(element), lanes);
}

// Scans the warp's vectors as one run that follows *carry, and moves the carry past them.
INLINE load_t scan_round(local warp_room_t *room, load_t lanes, one_t *carry,
                         one_element_t identity) {
  lanes = scan_lanes(lanes, identity);
  one_t through = COMBINE_ONE(*carry, scan_warp(room, last_lane(lanes), LANE_ID));
  one_t below = from_below(room, through, 1), before = LANE_ID ? below : *carry;
  *carry = from_lane(room, through, WARP - 1);
  return carry_into(before, lanes);
}
