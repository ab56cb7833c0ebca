// Element functions on int64 that work out where selected elements lie in their storage.

// Moves along an axis to an index that counts from 1, or from the end if it is negative.
INLINE T FN(step_to)(T offset, T index, long length, long stride) {
  return FN(add)(offset,
                 FN(multiply)(index + (index < (T)(0) ? (T)(length) : (T)(-1)), (T)(stride)));
}

// Moves along an axis of the result itself, whose places each hold `inner` elements.
INLINE T FN(step_along)(index_t i, bool aligned, T offset, long inner, long length, long stride) {
  index_t whole = i / (index_t)inner, within = i - whole * (index_t)inner;
  index_t place = whole % (index_t)length;
  if (within + LANES <= (index_t)inner) return offset + (T)((long)place * stride);
  if (inner == 1 && place + LANES <= (index_t)length)
    return offset + (T)((long)place * stride) + FN(lane_numbers)() * (T)(stride);
  long steps[LANES];
  UNROLL for (int lane = 0; lane < LANES; lane++) {
    steps[lane] = (long)place * stride;
    within = within + 1 == (index_t)inner ? 0 : within + 1;
    place = within ? place : place + 1 == (index_t)length ? 0 : place + 1;
  }
  return offset + FN(pack)(steps);
}
