// Copies an array while continuing it beyond the ends of two axes.
#define LANES load_LANES

// One of those axes. The source starts some places into it, and repeats with `period`, or without
// one keeps its edges. In a period, a place beyond the source stands for `mirror` less itself.
typedef struct {
  axis_t places; // its stride is the source's length
  axis_t inner;  // the elements in a place; its stride is where the source starts
  index_t period, mirror;
} course_t;

INLINE index_t source_place(course_t axis, index_t place) {
  const index_t count = axis_stride(axis.places), before = axis_stride(axis.inner);
  if (place - before < count) return place - before;
  if (!axis.period) return place < before ? 0 : count - 1;
  index_t away = place < before ? before - place - 1 : place - before;
  if (away >= axis.period) away %= axis.period;
  const index_t at = place < before ? axis.period - 1 - away : away;
  return at < count ? at : axis.mirror - at;
}

// Where element i lies in the source, and whether `more` elements follow it there in order.
INLINE index_t source_of(index_t i, course_t slow, course_t fast, uint more, bool *in_order) {
  const index_t column = axis_peel(&i, fast.inner), place = axis_peel(&i, fast.places);
  const index_t row = axis_peel(&i, slow.inner), slab = axis_peel(&i, slow.places);
  const index_t from = source_place(fast, place), steps = axis_divide(column + more, fast.inner);
  *in_order =
      place + steps < axis_length(fast.places) && source_place(fast, place + steps) == from + steps;
  i = (i * axis_stride(slow.places) + source_place(slow, slab)) * axis_length(slow.inner) + row;
  return (i * axis_stride(fast.places) + from) * axis_length(fast.inner) + column;
}

KERNEL extend(index_t size, index_t span, axis_t slow_places, axis_t slow_inner,
              index_t slow_period, index_t slow_mirror, axis_t fast_places, axis_t fast_inner,
              index_t fast_period, index_t fast_mirror, HOLES) {
  const course_t slow = {slow_places, slow_inner, slow_period, slow_mirror};
  const course_t fast = {fast_places, fast_inner, fast_period, fast_mirror};
  const index_t first = GROUP_ID * span, end = min(first + span, size);
  NO_UNROLL for (index_t i = first + LOCAL_ID * LANES; i < end; i += GROUP * LANES) {
    bool in_order;
    const index_t from = source_of(i, slow, fast, LANES - 1, &in_order);
    load_t lanes;
    if (in_order) {
      lanes = load(from);
    } else {
      load_element_t elements[LANES];
      NO_UNROLL for (uint lane = 0; lane < LANES; lane++) {
        const index_t at = source_of(min(i + lane, size - 1), slow, fast, 0, &in_order);
        load_one_fn(unpack)(load_one(at), elements + lane);
      }
      lanes = load_fn(pack)(elements);
    }
    store(i, lanes, end - i);
  }
}
