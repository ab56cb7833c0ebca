// Each work-item takes BLOCK vectors of columns down one chunk of the rows. It stores either the
// scan, which starts from the `carries` of the earlier chunks, or only the chunk's totals.
#define BLOCK ${block}
#define LANES load_LANES

INLINE void scan_piece(index_t piece, axis_t chunks, index_t length, index_t span,
                       load_element_t identity, axis_t blocks, index_t inner, HOLES) {
  index_t column = axis_peel(&piece, blocks) * BLOCK * LANES, width = inner - column;
  index_t outer = piece, chunk = axis_peel(&outer, chunks);
  uint vectors = BLOCK == 1 ? 1 : min((index_t)BLOCK, (width + LANES - 1) / LANES);
  load_t running[BLOCK];
  NO_UNROLL for (uint v = 0; v < vectors; v++) {
    running[v] = load_fn(splat)(identity);
#ifdef carries_LANES
    if (chunk > 0) running[v] = carries((piece - 1) * inner + column + v * LANES);
#endif
  }
  index_t at = (outer * length + chunk * span) * inner + column;
  NO_UNROLL for (index_t rows = min(span, length - chunk * span); rows > 0; rows--, at += inner) {
    NO_UNROLL for (uint v = 0; v < vectors; v++) {
      running[v] = load_fn(${combine})(running[v], load(at + v * LANES));
#ifdef store_LANES
      store(at + v * LANES, running[v], width - v * LANES);
#endif
    }
  }
#ifdef totals_LANES
  NO_UNROLL for (uint v = 0; v < vectors; v++) {
    totals(piece * inner + column + v * LANES, running[v], width - v * LANES);
  }
#endif
}

KERNEL scan_columns(index_t pieces, axis_t chunks, index_t length, index_t span,
                    load_element_t identity, index_t rounds, axis_t blocks, index_t inner, HOLES) {
  index_t piece = (GROUP_ID * GROUP + LOCAL_ID) * rounds;
  for (index_t end = min(piece + rounds, pieces); piece < end; piece++)
    scan_piece(piece, chunks, length, span, identity, blocks, inner, PASS_HOLES);
}
