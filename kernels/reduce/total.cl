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

INLINE TOTAL(t) TOTAL(merge)(TOTAL(t) a, TOTAL(t) b) {
#if POSITIONS
  // NaN beats every number, and the earlier place settles a tie.
#define IS_NAN(total) VALUE(fn)(isnan)(total.value)
#define TIED (VALUE(fn)(eq)(a.value, b.value) | (IS_NAN(a) & IS_NAN(b)))
#define B_WINS                                                                                     \
  (VALUE(fn)(${beats})(b.value, a.value) | (IS_NAN(b) & ~IS_NAN(a)) |                              \
   (TIED & PLACE(fn)(lt)(b.place, a.place)))
  TOTAL(t) best;
  best.value = VALUE(fn)(where)(B_WINS, b.value, a.value);
  best.place = PLACE(fn)(where)(B_WINS, b.place, a.place);
  return best;
#else
  a.value = VALUE(fn)(${combine})(a.value, b.value);
  return a;
#endif
}

#undef VALUE
#undef PLACE
#undef TOTAL
