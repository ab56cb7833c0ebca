// Counts the digits of every byte of each row's keys, and notes which bits differ among them.
#include "sort/radix.cl"
#include "sort/wide_count.cl"

#define LOADS 4
#define STEP (GROUP * load_LANES)

INLINE void count_keys(local uint *counts, words_t keys, index_t count, word_t *ones,
                       word_t *zeros) {
  word_t each[load_LANES];
  LANES_OF(vstore)(keys, 0, each);
  UNROLL for (uint lane = 0; lane < load_LANES; lane++) {
    if (lane >= count) break;
    *ones |= each[lane];
    *zeros |= ~each[lane];
    UNROLL for (uint byte = 0; byte < KEY_BYTES; byte++) {
      atomic_inc(&counts[byte * DIGITS + (uchar)(each[lane] >> 8 * byte)]);
    }
  }
}

INLINE void note_bits(local uint *halves, ulong bits) {
  atomic_or(&halves[0], (uint)bits);
  if (KEY_BITS == 64) atomic_or(&halves[1], (uint)(bits >> 32));
}

KERNEL radix_survey(global uint *state, index_t length, axis_t spans, index_t span, word_t flip,
                    HOLES) {
  local uint counts[KEY_BYTES * DIGITS], bits[TICKETS_AT];
  for (uint c = LOCAL_ID; c < KEY_BYTES * DIGITS; c += GROUP) counts[c] = 0;
  for (uint b = LOCAL_ID; b < TICKETS_AT; b += GROUP) bits[b] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  // Count this group's span.
  index_t row = GROUP_ID, first = axis_peel(&row, spans) * span, end = min(first + span, length);
  word_t ones = 0, zeros = 0;
  for (index_t at = first + LOCAL_ID * load_LANES; at < end; at += LOADS * STEP) {
    load_t values[LOADS];
    UNROLL for (uint l = 0; l < LOADS; l++) {
      values[l] = load(row * length + (at + l * STEP < end ? at + l * STEP : at));
    }
    UNROLL for (uint l = 0; l < LOADS; l++) {
      index_t left = end - min(at + l * STEP, end);
      count_keys(counts, plain_keys(values[l], flip), left, &ones, &zeros);
    }
  }
  note_bits(bits + ONES_AT, ones);
  note_bits(bits + ZEROS_AT, zeros);
  barrier(CLK_LOCAL_MEM_FENCE);

  // Add to the row's totals.
  for (uint b = LOCAL_ID; b < TICKETS_AT; b += GROUP) atomic_or(&state[b], bits[b]);
  for (uint c = LOCAL_ID; c < KEY_BYTES * DIGITS; c += GROUP)
    add_to_count(TOTALS(state, row, 0) + c, counts[c]);
}
