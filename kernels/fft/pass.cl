// What the passes of both shapes share. A pass loads transforms from {outer, length, inner}, and
// stores them, in the same order, to another such shape. An inverse is the forward transform
// between two conjugations.
#include "fft/roots.cl"

// A real transform of twice the length, whose even and odd samples are the parts of the points.
#define HALVED ${halved}
#define FROM_HALF_SPECTRUM (HALVED && load_KIND == KIND_COMPLEX)
#define TO_HALF_SPECTRUM (HALVED && load_KIND == KIND_REAL && !FILTERS)
// The first or last pass of a long such transform. Its points are columns of pairs of samples.
#define LOADS_PAIRS (!HALVED && load_KIND == KIND_REAL)
#define STORES_PAIRS (!HALVED && !SUMS && store_KIND == KIND_REAL)
// The spectrum goes through the hole `filter`, and is transformed back.
#define FILTERS ${filters}
// The spectra go through the hole `term`, and each group stores only their sum.
#define SUMS ${sums}
// A later pass of a long transform, which turns its points first.
#define TURNS ${turns}
// Neighbouring elements belong to neighbouring transforms.
#define LOADS_COLUMNS ${loads_columns}
#define STORES_COLUMNS ${stores_columns}

// The sides' lengths are their inner sizes, and their strides those of the outer axis. From its
// limit on, each outer slab loads as zeros or is not stored.
#define PASS_PARAMETERS                                                                            \
  axis_t pieces, index_t run, axis_t load_side, index_t load_limit, axis_t store_side,             \
      index_t store_limit, real_t load_sign, pair_t filter_gain, pair_t gain,                      \
      global const pair_t *restrict twiddles, global const pair_t *restrict half_roots,            \
      global const pair_t *restrict long_roots, uint fine_bits, axis_t inner, axis_t done

// Transforms come in runs, and each group takes one piece of a run.
INLINE index_t find_piece(axis_t pieces, index_t run, index_t *end) {
  index_t whole_runs = GROUP_ID, first = axis_peel(&whole_runs, pieces) * axis_stride(pieces);
  *end = whole_runs * run + min(first + axis_stride(pieces), run);
  return whole_runs * run + first;
}

// Element j of a transform lies at start + j * step, and exists if sure or j * step < room.
typedef struct {
  index_t start, step, room;
  bool sure;
} line_t;

INLINE line_t line_of(index_t transform, axis_t side, index_t limit, bool columns) {
  index_t column = columns ? axis_peel(&transform, side) : 0;
  line_t line = {transform * axis_stride(side) + column, columns ? axis_length(side) : 1,
                 limit - min(column, limit), false};
  return line;
}

INLINE line_t line_of_pairs(index_t transform, axis_t side, index_t limit) {
  index_t column = 2 * axis_peel(&transform, side);
  line_t line = {transform * axis_stride(side) + column, 2 * axis_length(side),
                 limit - min(column, limit), false};
  return line;
}

#define LOAD_LINE(transform)                                                                       \
  (LOADS_PAIRS ? line_of_pairs(transform, load_side, load_limit)                                   \
               : line_of(transform, load_side, load_limit, LOADS_COLUMNS))
#define STORE_LINE(transform)                                                                      \
  (STORES_PAIRS ? line_of_pairs(transform, store_side, store_limit)                                \
                : line_of(transform, store_side, store_limit, STORES_COLUMNS))

// Where a transform's spectrum would lie between a filter's two halves.
INLINE line_t spectrum_line(index_t transform, axis_t side, uint bins) {
  side.w = axis_length(side) * bins;
  return line_of(transform, side, side.w, LOADS_COLUMNS);
}

// Which frequency of the passes before this one a transform belongs to.
INLINE index_t earlier_frequency(index_t transform, axis_t inner, axis_t done) {
  index_t rest = axis_divide(transform, inner);
  return axis_peel(&rest, done);
}
