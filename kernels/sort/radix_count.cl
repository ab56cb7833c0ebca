// Counts a pass's digits in each span, for a device whose groups may not wait for each other.
#include "sort/radix_pass.cl"

KERNEL radix_count(PASS_PARAMETERS, HOLES) {
  local uint counts[DIGITS];
  for (uint digit = LOCAL_ID; digit < DIGITS; digit += GROUP) counts[digit] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  index_t row = GROUP_ID, first = axis_peel(&row, spans) * span, end = min(first + span, length);
  for (index_t place = first + LOCAL_ID; place < end; place += GROUP)
    atomic_inc(&counts[digit_of(FETCH(row * length, place), byte)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint digit = LOCAL_ID; digit < DIGITS; digit += GROUP)
    span_counts[(size_t)GROUP_ID * DIGITS + digit] = counts[digit];
}
