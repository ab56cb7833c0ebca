// Folds down columns. Each work-item takes BLOCK vectors of columns over one chunk of the rows.
#include "reduce/common.cl"

#define BLOCK ${block}

INLINE void fold_piece(index_t piece, axis_t chunks, index_t length, index_t span,
                       one_element_t identity, axis_t blocks, index_t inner, HOLES) {
  index_t column = axis_peel(&piece, blocks) * BLOCK * LANES;
  index_t outer = piece, chunk = axis_peel(&outer, chunks);
  uint vectors = BLOCK == 1 ? 1 : min((index_t)BLOCK, (inner - column + LANES - 1) / LANES);
  // On a GPU chunks take turns, so that neighbouring work-items read neighbouring rows.
  index_t row = CPU_SHAPED ? chunk * span : chunk, step = CPU_SHAPED ? 1 : axis_length(chunks);
  index_t end = CPU_SHAPED ? min(row + span, length) : length;

  totals_t totals[BLOCK];
  for (uint v = 0; v < vectors; v++) totals[v] = totals_start(identity);
  for (; row < end; row += RUN * step) {
    const index_t run_end = min(end, row + RUN * step);
    NO_UNROLL for (uint v = 0; v < vectors; v++) {
      totals_t run = totals_start(identity), next;
      START_PLACES(run, place_fn(splat)(row + 1));
      NO_UNROLL for (index_t at = row; at < run_end; at += step) {
        LOAD_TOTALS(next, (outer * length + at) * inner + column + v * LANES,
                    place_fn(splat)(at + 1));
        run = EXTEND(run, next);
      }
      totals[v] = totals_merge(totals[v], run);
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
