// Counts the next digit, from bit `shift` up, of the keys that have the digits found so far.
#include "sort/rank.cl"
#include "sort/wide_count.cl"

#define LANES load_LANES
#define STEP (GROUP * LANES)
#define LOADS (CPU_SHAPED ? 16 : 4)

#if CPU_SHAPED
// Branching on each key would cost more than counting the others in places that nobody reads.
#define SPARE_COUNTS LANES
#define UNROLL_LOADS NO_UNROLL

INLINE void count_digits(local uint *counts, const words_t *digits) {
  union {
    words_t vectors[LOADS];
    word_t each[LOADS * LANES];
  } places;
  words_t least = digits[0];
  UNROLL for (uint l = 0; l < LOADS; l++) {
    least = digits[l] < least ? digits[l] : least;
    places.vectors[l] = digits[l] < (word_t)DIGITS ? digits[l] : WORD_LANE_NUMBERS + (word_t)DIGITS;
  }
  if (least_lane(least) >= DIGITS) return;
  _Pragma("unroll 8") for (uint at = 0; at < LOADS * LANES; at++) counts[places.each[at]]++;
}
#else
#define SPARE_COUNTS 0
#define UNROLL_LOADS UNROLL

INLINE void count_digits(local uint *counts, const words_t *digits) {
  UNROLL for (uint l = 0; l < LOADS; l++) {
    word_t each[LANES] = {digits[l].x, digits[l].y, digits[l].z, digits[l].w};
    UNROLL for (uint lane = 0; lane < LANES; lane++) {
      if (each[lane] < DIGITS) atomic_inc(&counts[each[lane]]);
    }
  }
}
#endif

// Keys from `found` to found + reach have the digits found.
KERNEL rank_count(SEARCH_PARAMETERS, index_t length, index_t span, ulong reach, HOLES) {
  local uint counts[DIGITS + SPARE_COUNTS];
  local word_t shared[2][GROUP];
  for (uint digit = LOCAL_ID; digit < DIGITS; digit += GROUP) counts[digit] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  index_t row = GROUP_ID, first = axis_peel(&row, spans) * span, end = min(first + span, length);
  const word_t found = searches[row].found;
  words_t above = (words_t)(-1), greatest = (words_t)(0);
  for (index_t batch = first + LOCAL_ID * LANES; batch < end; batch += LOADS * STEP) {
    words_t digits[LOADS];
    UNROLL_LOADS for (uint l = 0; l < LOADS; l++) {
      index_t at = batch + l * STEP;
      digits[l] = plain_keys(load(row * length + (at < end ? at : batch)), flip);
    }
    UNROLL_LOADS for (uint l = 0; l < LOADS; l++) {
      index_t at = batch + l * STEP;
      words_t keys = digits[l];
      word_t left = at < end ? min(end - at, (index_t)LANES) : 0;
      if (left < LANES) keys = WORD_LANE_NUMBERS < left ? keys : (words_t)(keys.x);
      if (shift == 0) {
        greatest = keys > greatest ? keys : greatest;
        above = (keys > found + (word_t)reach) & (keys < above) ? keys : above;
      }
      digits[l] = keys - found <= (word_t)reach ? (keys - found) >> shift : (words_t)(DIGITS);
      if (left < LANES) digits[l] = WORD_LANE_NUMBERS < left ? digits[l] : (words_t)(DIGITS);
    }
    count_digits(counts, digits);
  }

  word_t least_above = least_in_team(shared[0], least_lane(above), GROUP);
  word_t not_greatest = least_in_team(shared[1], least_lane(~greatest), GROUP);
  if (LOCAL_ID == 0) extremes[GROUP_ID] = (extremes_t){least_above, not_greatest};
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint digit = LOCAL_ID; digit < DIGITS; digit += GROUP)
    add_to_count(&searches[row].counts[digit], counts[digit]);
}
