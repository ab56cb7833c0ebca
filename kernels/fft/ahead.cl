// A core would wait for memory while it loads and stores, and leave it idle while it computes. So
// butterflies ask for the lines of the next rows to be loaded, and of those about to be stored.

// Each buffer comes with the first row's offset and the pitch, in bytes. A pitch of 0 asks for
// none.
#define AHEAD_PARAMETERS                                                                           \
  global const char *source, ulong2 source_rows, global const char *target, ulong2 target_rows
#define PASS_AHEAD source, source_rows, target, target_rows

typedef struct {
  size_t source, source_step, target, target_step;
} ahead_t;

// Spreads `rows` rows over the computing of as many vectors of `points`.
INLINE ahead_t pace_ahead(uint rows, uint points, AHEAD_PARAMETERS) {
  ahead_t ahead = {0, (rows * source_rows.y + points - 1) / points, 0,
                   (rows * target_rows.y + points - 1) / points};
  return ahead;
}

INLINE void aim_ahead(ahead_t *ahead, index_t loaded_next, index_t stored_next, AHEAD_PARAMETERS) {
  ahead->source = (size_t)source + source_rows.x + loaded_next * source_rows.y;
  ahead->target = (size_t)target + target_rows.x + stored_next * target_rows.y;
}

INLINE void ask_for_lines(size_t *at, size_t bytes) {
  NO_UNROLL for (size_t byte = 0; byte < bytes; byte += 64) PREFETCH(*at + byte);
  *at += bytes;
}

INLINE void ask_ahead(ahead_t *ahead, uint points) {
  if (!LOADS_COLUMNS) ask_for_lines(&ahead->source, ahead->source_step * points);
  if (!STORES_COLUMNS && !SUMS) ask_for_lines(&ahead->target, ahead->target_step * points);
}
