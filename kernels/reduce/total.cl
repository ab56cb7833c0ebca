// A running total in lanes of VALUE, with the places (lanes of PLACE) where its extremes were seen.
typedef struct {
  VALUE(t) value;
#if POSITIONS
  PLACE(t) place;
#endif
} TOTAL(t);

INLINE TOTAL(t) TOTAL(start)(one_element_t identity) {
  TOTAL(t) total;
  total.value = VALUE(fn)(splat)(identity);
#if POSITIONS
  total.place = PLACE(fn)(splat)(NO_PLACE);
#endif
  return total;
}

#if POSITIONS
INLINE TOTAL(t) TOTAL(pick)(FLAGS takes_b, TOTAL(t) a, TOTAL(t) b) {
  a.value = VALUE(fn)(where)(takes_b, b.value, a.value);
  a.place = PLACE(fn)(where)(takes_b, b.place, a.place);
  return a;
}

// NaN beats every number.
INLINE FLAGS TOTAL(beats)(TOTAL(t) a, TOTAL(t) b) {
  return (VALUE(fn)(${fails})(a.value, b.value) | VALUE(fn)(isnan)(b.value)) ^ (FLAGS)(1);
}

// For a `b` whose places come after those of `a`.
INLINE TOTAL(t) TOTAL(extend)(TOTAL(t) a, TOTAL(t) b) {
  return TOTAL(pick)(TOTAL(beats)(b, a), a, b);
}

// The earlier place settles a tie.
INLINE TOTAL(t) TOTAL(merge)(TOTAL(t) a, TOTAL(t) b) {
  FLAGS tie_won = (TOTAL(beats)(a, b) ^ (FLAGS)(1)) & PLACE(fn)(lt)(b.place, a.place);
  return TOTAL(pick)(TOTAL(beats)(b, a) | tie_won, a, b);
}
#else
INLINE TOTAL(t) TOTAL(merge)(TOTAL(t) a, TOTAL(t) b) {
  a.value = VALUE(fn)(${combine})(a.value, b.value);
  return a;
}
#endif

#undef FLAGS
#undef VALUE
#undef PLACE
#undef TOTAL
