// Folds down columns. Each work-item takes BLOCK vectors of columns over one chunk of the rows.
#include "reduce/common.cl"

#define BLOCK ${block}
// Rows that a work-item asks for before it waits for any.
#define IN_FLIGHT ${in_flight}
#define LOAD_ROW(totals, at)                                                                       \
  LOAD_TOTALS(totals, (outer * length + (at)) * inner + column + v * LANES,                        \
              place_fn(splat)((at) + 1))

INLINE void fold_piece(index_t piece, axis_t chunks, index_t length, index_t span,
                       one_element_t identity, axis_t blocks, index_t inner, HOLES) {
  index_t column = axis_peel(&piece, blocks) * BLOCK * LANES;
  index_t outer = piece, chunk = axis_peel(&outer, chunks);
  uint vectors = BLOCK == 1 ? 1 : min((index_t)BLOCK, (inner - column + LANES - 1) / LANES);
  // On a GPU chunks take turns, so that neighbouring work-items read neighbouring rows.
  index_t row = CPU_SHAPED ? chunk * span : chunk, step = CPU_SHAPED ? 1 : axis_length(chunks);
  index_t end = CPU_SHAPED ? min(row + span, length) : length;
  // A run stays in a register for this many rows. Rows whole pages apart would evict each other.
  const uint stretch = ${pages_apart} ? 1 : RUN;

  totals_t totals[BLOCK], runs[BLOCK];
  for (uint v = 0; v < vectors; v++) totals[v] = totals_start(identity);
  for (uint done = 0; row < end; row += stretch * step, done += stretch) {
    const index_t stop = min(end, row + stretch * step);
    const bool starts = stretch == RUN || done % RUN == 0;
    const bool ends = stretch == RUN || (done + stretch) % RUN == 0 || stop == end;
    NO_UNROLL for (uint v = 0; v < vectors; v++) {
      totals_t run = totals_start(identity), next;
      START_PLACES(run, place_fn(splat)(row + 1));
      if (!starts) run = runs[v];
      index_t at = row;
#if IN_FLIGHT > 1
      NO_UNROLL for (; at + (IN_FLIGHT - 1) * step < stop; at += IN_FLIGHT * step) {
        totals_t loaded[IN_FLIGHT];
        UNROLL for (uint k = 0; k < IN_FLIGHT; k++) LOAD_ROW(loaded[k], at + k * step);
        UNROLL for (uint k = 0; k < IN_FLIGHT; k++) run = EXTEND(run, loaded[k]);
      }
#endif
      NO_UNROLL for (; at < stop; at += step) {
        LOAD_ROW(next, at);
        run = EXTEND(run, next);
      }
      if (ends)
        totals[v] = totals_merge(totals[v], run);
      else
        runs[v] = run;
    }
  }
  NO_UNROLL for (uint v = 0; v < vectors; v++, column += LANES)
      STORE_TOTALS(piece * inner + column, totals[v], inner - column);
}

KERNEL reduce_columns(index_t pieces, index_t rounds, axis_t chunks, index_t length, index_t span,
                      one_element_t identity, axis_t blocks, index_t inner, HOLES) {
  index_t piece = (GROUP_ID * GROUP + LOCAL_ID) * rounds;
  for (index_t end = min(piece + rounds, pieces); piece < end; piece++)
    fold_piece(piece, chunks, length, span, identity, blocks, inner, PASS_HOLES);
}
