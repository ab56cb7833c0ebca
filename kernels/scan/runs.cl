// Combines runs of rows, however long, in few steps. Above the values stands a pyramid, each of
// whose rows combines FAN rows of the level below; a run takes its two ragged ends from each level.
#define FAN ${fan}

INLINE one_t fold_rows(one_t total, global const one_element_t *column, index_t inner, index_t row,
                       index_t end) {
  for (; row < end; row++)
    total = one_fn(${combine})(total, one_fn(read)(column + row * inner, false));
  return total;
}

KERNEL fold_runs(index_t size, index_t span, axis_t columns, index_t length, one_element_t identity,
                 global const long *bounds, global const one_element_t *values,
                 global const one_element_t *pyramid, global one_element_t *totals, HOLES) {
  const index_t inner = axis_length(columns), first = GROUP_ID * span;
  for (index_t i = first + LOCAL_ID; i < min(first + span, size); i += GROUP) {
    index_t run = i, column = axis_peel(&run, columns), rows = length;
    index_t low = bounds[run] - 1, high = bounds[run + 1] - 1;
    global const one_element_t *level = values + column, *above = pyramid + column;
    one_t total = one_fn(splat)(identity);
    for (; high - low >= 2 * FAN; level = above, rows /= FAN, above += rows * inner) {
      total = fold_rows(total, level, inner, low, (low + FAN - 1) / FAN * FAN);
      total = fold_rows(total, level, inner, high / FAN * FAN, high);
      low = (low + FAN - 1) / FAN;
      high /= FAN;
    }
    one_fn(write)(totals + i, false, fold_rows(total, level, inner, low, high));
  }
}
