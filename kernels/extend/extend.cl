// Copies an array while continuing it beyond the ends of two axes.
#define LANES load_LANES
#define STEP (GROUP * LANES)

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

// Where element i lies in the source, and how many from it on lie there in order.
INLINE index_t source_of(index_t i, course_t slow, course_t fast, index_t *run) {
  const index_t column = axis_peel(&i, fast.inner), place = axis_peel(&i, fast.places);
  const index_t row = axis_peel(&i, slow.inner), slab = axis_peel(&i, slow.places);
  const index_t from = source_place(fast, place);
  const index_t rising = min(axis_length(fast.places) - place, axis_stride(fast.places) - from);
  *run =
      (source_place(fast, place + 1) == from + 1 ? rising : 1) * axis_length(fast.inner) - column;
  i = (i * axis_stride(slow.places) + source_place(slow, slab)) * axis_length(slow.inner) + row;
  return (i * axis_stride(fast.places) + from) * axis_length(fast.inner) + column;
}

KERNEL extend(index_t size, index_t span, axis_t slow_places, axis_t slow_inner,
              index_t slow_period, index_t slow_mirror, axis_t fast_places, axis_t fast_inner,
              index_t fast_period, index_t fast_mirror, HOLES) {
  const course_t slow = {slow_places, slow_inner, slow_period, slow_mirror};
  const course_t fast = {fast_places, fast_inner, fast_period, fast_mirror};
  const index_t first = GROUP_ID * span, end = min(first + span, size);
  index_t from = 0, run = 0;
  NO_UNROLL for (index_t i = first + LOCAL_ID * LANES; i < end; i += STEP) {
    if (run < LANES) from = source_of(i, slow, fast, &run);
    load_t lanes;
    if (run >= LANES) {
      lanes = load(from);
    } else {
      load_element_t elements[LANES];
      NO_UNROLL for (uint lane = 0; lane < LANES; lane++, from++, run--) {
        if (run == 0) from = source_of(min(i + lane, size - 1), slow, fast, &run);
        load_one_fn(unpack)(load_one(from), elements + lane);
      }
      lanes = load_fn(pack)(elements);
      run = 0;
    }
    store(i, lanes, end - i);
    from += STEP;
    run -= min(run, (index_t)STEP);
  }
}
