// The elements of a table at some offsets. Lanes past an array's end hold any offset, so each is
// kept at most `last`.
INLINE T FN(fetch)(global const ELEMENT *table, VECTOR(ulong) offsets, ulong last) {
  union {
    VECTOR(ulong) all;
    ulong each[LANES];
  } at = {offsets < (VECTOR(ulong))(last) ? offsets : (VECTOR(ulong))(last)};
#if CPU_SHAPED && LANES > 1
  if (at.each[LANES - 1] - at.each[0] == LANES - 1) {
    ulong strays = 0;
    UNROLL for (int lane = 1; lane < LANES; lane++) strays |= at.each[lane] - at.each[0] - lane;
    if (!strays) return FN(read_plain)(table, at.each[0], 0, 0);
  }
#endif
  index_t places[LANES];
  UNROLL for (int lane = 0; lane < LANES; lane++) places[lane] = at.each[lane];
  return FN(gather)(table, places);
}
