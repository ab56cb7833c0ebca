// Finds the element that sorts first in each chunk. A team of 2^team_bits work-items shares one.
#include "sort/key.cl"

#include "sort/least.cl"

// `row` holds the chunks in a row, and the row's length as its stride.
KERNEL leaders(global load_element_t *leaders, index_t chunks, axis_t row, index_t size,
               uint team_bits, uint rounds, word_t flip, HOLES) {
  local word_t shared[GROUP];
  uint team = 1 << team_bits, member = LOCAL_ID & (team - 1);
  index_t chunk = (GROUP_ID * (GROUP >> team_bits) + (LOCAL_ID >> team_bits)) * rounds;
  for (uint round = 0; round < (CPU_SHAPED ? rounds : 1); round++, chunk++) {
    index_t outer = chunk, first = axis_peel(&outer, row) * size, end = chunk < chunks ? size : 0;
    first += outer * axis_stride(row);
    words_t least = (words_t)(-1);
    for (index_t at = member * load_LANES; at < end; at += team * load_LANES) {
      words_t keys = plain_keys(load(first + at), flip);
      least = keys < least ? keys : least;
    }
    word_t key = least_in_team(shared, least_lane(least), team);
    if (member == 0 && chunk < chunks) leaders[chunk] = key_values((words_t)(key), flip).x;
  }
}
