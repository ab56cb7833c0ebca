// Counts the digits of every byte of each row's keys, and notes which bits differ among them.
//
// Each digit has COLUMNS counts, shared out among the bytes. Neighbouring work-items take the bytes
// in different orders, so that each is in a column, and so a bank of local memory, of its own.
#include "sort/radix.cl"
#include "sort/wide_count.cl"

#define COLUMNS ${columns}
#define COPIES (COLUMNS / KEY_BYTES)
#define LOADS 4
#define STEP (GROUP * load_LANES)

typedef struct {
  word_t ones, zeros, tags;
} seen_t;

INLINE void count_keys(local uint *counts, seen_t *seen, load_t values, index_t count,
                       word_t flip) {
  words_t keys = plain_keys(values, flip), tags = signed_keys(values, flip) - keys;
  word_t each[] = {keys.x, keys.y, keys.z, keys.w}, each_tag[] = {tags.x, tags.y, tags.z, tags.w};
  UNROLL for (uint lane = 0; lane < load_LANES; lane++) {
    if (lane >= count) continue;
    seen->ones |= each[lane];
    seen->zeros |= ~each[lane];
    seen->tags |= each_tag[lane];
    UNROLL for (uint turn = 0; turn < KEY_BYTES; turn++) {
      uint column = (LOCAL_ID + turn * COPIES) % COLUMNS;
      atomic_inc(&counts[byte_of(each[lane], column / COPIES) * COLUMNS + column]);
    }
  }
}

INLINE void note_bits(local uint *halves, ulong bits) {
  atomic_or(&halves[0], (uint)bits);
  if (KEY_BITS == 64) atomic_or(&halves[1], (uint)(bits >> 32));
}

KERNEL radix_survey(global uint *state, index_t length, axis_t spans, index_t span, word_t flip,
                    HOLES) {
  local uint counts[DIGITS * COLUMNS], bits[TICKETS_AT];
  for (uint c = LOCAL_ID; c < DIGITS * COLUMNS; c += GROUP) counts[c] = 0;
  for (uint b = LOCAL_ID; b < TICKETS_AT; b += GROUP) bits[b] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  // Count this group's span: whole batches of loads, then the rest.
  index_t row = GROUP_ID, at = axis_peel(&row, spans) * span, end = min(at + span, length);
  seen_t seen = {0, 0, 0};
  for (at += LOCAL_ID * load_LANES; at + (LOADS - 1) * STEP + load_LANES <= end;
       at += LOADS * STEP) {
    load_t values[LOADS];
    UNROLL for (uint l = 0; l < LOADS; l++) values[l] = load(row * length + at + l * STEP);
    UNROLL for (uint l = 0; l < LOADS; l++) count_keys(counts, &seen, values[l], load_LANES, flip);
  }
  NO_UNROLL for (; at < end; at += STEP) {
    count_keys(counts, &seen, load(row * length + at), end - at, flip);
  }
  note_bits(bits + ONES_AT, seen.ones);
  note_bits(bits + ZEROS_AT, seen.zeros);
  note_bits(bits + TAGS_AT, seen.tags);
  barrier(CLK_LOCAL_MEM_FENCE);

  // Add to the row's totals.
  for (uint b = LOCAL_ID; b < TICKETS_AT; b += GROUP) atomic_or(&state[b], bits[b]);
  for (uint c = LOCAL_ID; c < KEY_BYTES * DIGITS; c += GROUP) {
    uint byte = c / DIGITS, digit = c % DIGITS, count = 0;
    for (uint copy = 0; copy < COPIES; copy++)
      count += counts[digit * COLUMNS + byte * COPIES + (copy + digit) % COPIES];
    add_to_count(TOTALS(state, row, byte) + digit, count);
  }
}
