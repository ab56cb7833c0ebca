// Element functions that look values up in a sorted table.
#if WIDE_INDEX
#define PLACES VECTOR(ulong)
#else
#define PLACES VECTOR(uint)
#endif

INLINE T FN(look_up)(global const ELEMENT *table, PLACES places) {
  union {
    PLACES all;
    index_t each[LANES];
  } at = {places};
  return FN(gather)(table, at.each);
}

// The order of a sort, in which NaN goes last.
INLINE BOOLS FN(precedes)(T a, T b) { return (FN(lt)(a, b) | FN(isnan)(b)) & ~FN(isnan)(a); }

// How many entries precede each value, or with `ties`, do not follow it. No lane branches.
INLINE PLACES FN(rank)(global const ELEMENT *table, index_t length, T values, bool ties) {
  PLACES passed = (PLACES)(0);
  NO_UNROLL for (index_t left = length; left > 0; left /= 2) {
    index_t step = left - left / 2;
    T entry = FN(look_up)(table + step - 1, passed);
    BOOLS passes = ties ? FN(precedes)(values, entry) ^ (BOOLS)(1) : FN(precedes)(entry, values);
    passed += -CONVERT(PLACES, passes) & step;
  }
  return passed;
}

INLINE VECTOR(long) FN(search_left)(global const ELEMENT *table, T values, long length) {
  return CONVERT(VECTOR(long), FN(rank)(table, length, values, false)) + 1;
}

INLINE VECTOR(long) FN(search_right)(global const ELEMENT *table, T values, long length) {
  return CONVERT(VECTOR(long), FN(rank)(table, length, values, true)) + 1;
}

#if KIND != KIND_COMPLEX
INLINE bool FN(any_lane)(BOOLS flags) {
  union {
    BOOLS all;
    uchar each[LANES];
  } lanes = {flags};
  uchar found = 0;
  UNROLL for (int lane = 0; lane < LANES; lane++) found |= lanes.each[lane];
  return found;
}

// How many edges are at most each value. A CPU overlaps the lanes' searches if they never meet.
INLINE PLACES FN(edges_passed)(global const ELEMENT *edges, index_t length, T values) {
#if CPU_SHAPED
  union {
    PLACES all;
    index_t each[LANES];
  } passed = {(PLACES)(0)};
  ELEMENT elements[LANES];
  FN(unpack)(values, elements);
  ONE_BY_ONE index_t *counts = passed.each;
  const ONE_BY_ONE ELEMENT *wanted = elements;
  NO_UNROLL for (index_t left = length; left > 0; left /= 2) {
    index_t step = left - left / 2;
    UNROLL for (int lane = 0; lane < LANES; lane++) {
      index_t count = counts[lane];
      counts[lane] = count + (step & -(index_t)((edges + step - 1)[count] <= wanted[lane]));
    }
  }
  return passed.all;
#else
  return FN(rank)(edges, length, values, true);
#endif
}

// The bin that holds each value, from 0, or -1. The last bin includes its upper edge. A guess that
// takes the edges to be evenly spaced spares the search wherever it proves right.
INLINE VECTOR(long) FN(bin_of)(global const ELEMENT *edges, T values, long edge_count) {
  const index_t bins = edge_count - 1;
  const ELEMENT low = edges[0], high = edges[bins];
  BOOLS inside = FN(ge)(values, (T)(low)) & FN(le)(values, (T)(high));
  VECTOR(float)
  scaled =
      CONVERT(VECTOR(float), FN(subtract)(values, (T)(low))) * ((float)bins / (float)(high - low));
  scaled = (scaled > 0.0f) & (scaled < 0x1p30f) ? scaled : (VECTOR(float))(0.0f);
  PLACES last = (PLACES)(bins - 1), bin = CONVERT(PLACES, CONVERT(VECTOR(int), scaled));
  bin = bin < last ? bin : last;
  BOOLS wrong = FN(lt)(values, FN(look_up)(edges, bin)) |
                (FN(ge)(values, FN(look_up)(edges + 1, bin)) & TRUTH(bin != last));
  if (FN(any_lane)(wrong & inside)) bin = FN(edges_passed)(edges + 1, bins - 1, values);
  return CONVERT(VECTOR(long), bin) | (CONVERT(VECTOR(long), inside) - 1);
}
#endif

#undef PLACES
