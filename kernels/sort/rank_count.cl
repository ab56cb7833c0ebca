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

INLINE void count_digits(local uint *counts, const words_t *digits, uint loads) {
  union {
    words_t vectors[LOADS];
    word_t each[LOADS * LANES];
  } places;
  words_t least = digits[0];
  for (uint l = 0; l < loads; l++) {
    least = digits[l] < least ? digits[l] : least;
    places.vectors[l] = digits[l] < (word_t)DIGITS ? digits[l] : WORD_LANE_NUMBERS + (word_t)DIGITS;
  }
  if (least_lane(least) >= DIGITS) return;
  _Pragma("unroll 8") for (uint at = 0; at < loads * LANES; at++) counts[places.each[at]]++;
}
#else
#define SPARE_COUNTS 0
#define UNROLL_LOADS UNROLL

INLINE void count_digits(local uint *counts, const words_t *digits, uint loads) {
  UNROLL for (uint l = 0; l < loads; l++) {
    word_t each[LANES] = {digits[l].x, digits[l].y, digits[l].z, digits[l].w};
    UNROLL for (uint lane = 0; lane < LANES; lane++) {
      if (each[lane] < DIGITS) atomic_inc(&counts[each[lane]]);
    }
  }
}
#endif

typedef struct {
  words_t gap, greatest;
} seen_t;

// Keys below those sought wrap round, and so lie farthest beyond them.
INLINE void note_keys(seen_t *seen, words_t keys, word_t found) {
  words_t gap = keys - (found + DIGITS);
  seen->gap = gap < seen->gap ? gap : seen->gap;
  seen->greatest = keys > seen->greatest ? keys : seen->greatest;
}

KERNEL rank_count(SEARCH_PARAMETERS, index_t length, index_t span, HOLES) {
  local uint counts[DIGITS + SPARE_COUNTS];
  local word_t shared[2][GROUP];
  for (uint digit = LOCAL_ID; digit < DIGITS; digit += GROUP) counts[digit] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  // Count this group's span: whole batches of loads, then the rest.
  index_t row = GROUP_ID, at = axis_peel(&row, spans) * span, end = min(at + span, length);
  const word_t found = searches[row].found;
  seen_t seen = {(words_t)(-1), (words_t)(0)};
  for (at += LOCAL_ID * LANES; at + (LOADS - 1) * STEP + LANES <= end; at += LOADS * STEP) {
    words_t keys[LOADS];
    UNROLL_LOADS for (uint l = 0; l < LOADS; l++) {
      keys[l] = plain_keys(load(row * length + at + l * STEP), flip);
    }
    if (shift == 0) {
      UNROLL_LOADS for (uint l = 0; l < LOADS; l++) note_keys(&seen, keys[l], found);
    }
    UNROLL_LOADS for (uint l = 0; l < LOADS; l++) keys[l] = (keys[l] - found) >> shift;
    count_digits(counts, keys, LOADS);
  }
  NO_UNROLL for (; at < end; at += STEP) {
    word_t left = min(end - at, (index_t)LANES);
    words_t keys = plain_keys(load(row * length + at), flip);
    note_keys(&seen, WORD_LANE_NUMBERS < left ? keys : (words_t)(keys.x), found);
    words_t digits = WORD_LANE_NUMBERS < left ? (keys - found) >> shift : (words_t)(DIGITS);
    count_digits(counts, &digits, 1);
  }

  // Add to the row's counts.
  word_t gap = least_in_team(shared[0], least_lane(seen.gap), GROUP);
  word_t not_greatest = least_in_team(shared[1], least_lane(~seen.greatest), GROUP);
  if (LOCAL_ID == 0) extremes[GROUP_ID] = (extremes_t){gap, not_greatest};
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint digit = LOCAL_ID; digit < DIGITS; digit += GROUP)
    add_to_count(&searches[row].counts[digit], counts[digit]);
}
