// Counts the items of each piece of each segment, whose groups take its tiles in turn.
#include "sort/sample_level.cl"

#define LISTS_SPECIALS (FIRST_LEVEL && REAL_KEYS && ${with_values})

#if LISTS_SPECIALS
INLINE bool is_special(word_t key) { return key == ZERO_KEY || key == NAN_KEY; }

// They are rare, so a work-item that holds one loads its items again.
INLINE void list_specials(global uint *state, const item_t *held, uint first, uint count,
                          word_t flip, HOLES) {
  bool found = false;
  EACH_HELD found |= is_special(item_key(held[h]));
  NO_UNROLL for (uint at = LOCAL_ID; found && at < count; at += GROUP) {
    load_t value = load(first + at);
    word_t key = plain_keys(value, flip);
    if (!is_special(key)) continue;
    uint entry = atomic_inc(&state[SPECIAL_COUNT_AT]);
    if (entry == MOST_SPECIALS) atomic_or(&state[GAVE_UP_AT], 1);
    if (entry >= MOST_SPECIALS) continue;
    state[SPECIALS_AT + 2 * entry] = first + at;
    state[SPECIALS_AT + 2 * entry + 1] =
        (key == NAN_KEY ? SPECIAL_NAN : 0) | (uint)(signed_keys(value, flip) - key);
  }
}
#endif

KERNEL sample_count(LEVEL_PARAMETERS, HOLES) {
  local word_t tree[GROUP];
  local uint counters[(GROUP + 1) * COLUMNS];
  index_t segment = GROUP_ID;
  uint turn = axis_peel(&segment, teams), end = state[bounds_at + segment + 1];
  if (!FIRST_LEVEL && state[GAVE_UP_AT]) end = 0;
  plant_tree(tree, splitters, segment, fan, leaves);
  for (uint c = LOCAL_ID; c < fan * COLUMNS; c += GROUP) counters[c] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  NO_UNROLL for (uint first = state[bounds_at + segment] + turn * TILE; first < end;
                 first += (uint)axis_length(teams) * TILE) {
    uint count = min(end - first, (uint)TILE), digits[HELD];
    item_t held[HELD];
    fetch_tile(held, from, first, count, flip, PASS_HOLES);
    find_digits(tree, fan, held, digits);
    // A branch around each atomic operation would cost more than a digit that nobody reads.
    if (count < TILE) EACH_HELD digits[h] = IS_GIVEN(count) ? digits[h] : GROUP;
    EACH_HELD atomic_inc(&counters[COUNTER(digits[h])]);
#if LISTS_SPECIALS
    list_specials(state, held, first, count, flip, PASS_HOLES);
#endif
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (LOCAL_ID >= fan) return;
  uint total = 0;
  UNROLL for (uint column = 0; column < COLUMNS; column++) total += counters[OWN_COUNTER(column)];
  if (total) atomic_add(&state[cursors_at + segment * fan + LOCAL_ID], total);
}
