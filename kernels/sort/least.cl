// The least of many keys.
INLINE word_t least_lane(words_t lanes) {
#if load_LANES == 1
  return lanes;
#else
#if load_LANES == 16
  PASTE(WORD, 8) eight = min(lanes.lo, lanes.hi);
  PASTE(WORD, 4) four = min(eight.lo, eight.hi);
#else
  words_t four = lanes;
#endif
  return min(min(four.x, four.y), min(four.z, four.w));
#endif
}

// Only the first of `team` neighbouring work-items gets the result. `shared` has GROUP words.
INLINE word_t least_in_team(local word_t *shared, word_t key, uint team) {
#if GROUP > 1
  uint member = LOCAL_ID & (team - 1);
  for (uint half_team = team / 2; half_team > 0; half_team /= 2) {
    if (member >= half_team && member < 2 * half_team) shared[LOCAL_ID] = key;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (member < half_team) key = min(key, shared[LOCAL_ID + half_team]);
  }
#endif
  return key;
}
