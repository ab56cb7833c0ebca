// Chooses the digit that a row's key of `rank` has. After the last digit it gives three elements:
// that of the rank, the next in order if there is one, and the last.
#include "sort/rank.cl"

#define OWNED (DIGITS / GROUP)

// The digit of the key that has `rank` others before it among those that `counts` covers.
INLINE uint digit_at(const ulong *counts, ulong *rank) {
  uint digit = 0;
  while (*rank >= counts[digit]) *rank -= counts[digit++];
  return digit;
}

KERNEL rank_choose(SEARCH_PARAMETERS, ulong rank, global load_element_t *results, HOLES) {
  local ulong sums[GROUP];
  local word_t shared[2][GROUP];
  global search_t *search = searches + GROUP_ID;
  const ulong found = search->found + ((ulong)(LOCAL_ID * OWNED) << shift), passed = search->passed;

  // Take the counts, and leave zeros for the next digit.
  ulong counts[OWNED], sum = 0;
  for (uint o = 0; o < OWNED; o++) {
    sum += counts[o] = search->counts[LOCAL_ID * OWNED + o];
    search->counts[LOCAL_ID * OWNED + o] = 0;
  }
  sums[LOCAL_ID] = sum;
  word_t gap = -1, not_greatest = -1;
  extremes += (size_t)GROUP_ID * axis_length(spans);
  for (uint span = LOCAL_ID; span < axis_length(spans) && shift == 0; span += GROUP) {
    gap = min(gap, (word_t)extremes[span].gap);
    not_greatest = min(not_greatest, (word_t)extremes[span].not_greatest);
  }
  gap = least_in_team(shared[0], gap, GROUP);
  not_greatest = least_in_team(shared[1], not_greatest, GROUP);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  ulong before = passed, through = passed;
  for (uint other = 0; other < GROUP; other++) {
    before += other < LOCAL_ID ? sums[other] : 0;
    through += sums[other];
  }

  // Whichever work-item owns the digit reports it.
  results += (size_t)GROUP_ID * 3;
  for (uint next = 0; next < 2; next++) {
    ulong within = rank + next - before;
    if (within >= sum) continue;
    ulong key = found + ((ulong)digit_at(counts, &within) << shift);
    if (shift == 0) results[next] = key_values(key, flip);
    if (next == 0) search->found = key, search->passed = rank - within;
  }
  if (LOCAL_ID == 0 && shift == 0) {
    if (rank + 1 == through) results[1] = key_values(found + DIGITS + gap, flip);
    results[2] = key_values(~not_greatest, flip);
  }
}
