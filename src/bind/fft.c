// Fourier transforms along one axis, and what lua/clarray/ composes the rest from.
#include "bind/arguments.h"

#include "ops/fft/fft.h"
#include "ops/fft/schedule.h"

#include <math.h>

enum { INVERSE = 1, REAL = 2 };

static double scale_for(lua_State *L, int options, const ca_fft *fft) {
  enum { BACKWARD, ORTHO, FORWARD };
  int norm = ca_option_choice(L, options, "norm", "backward, ortho, forward");
  if (norm == ORTHO) return 1 / sqrt((double)fft->length);
  return (norm == BACKWARD) == fft->inverse ? 1 / (double)fft->length : 1;
}

static void check_length(lua_State *L, int64_t length) {
  if (length < 1 || length > CA_MOST_ELEMENTS)
    ca_raise(L, "a transform takes from 1 to 2^40 points, not %I", (lua_Integer)length);
}

static int64_t kept_for(lua_State *L, int options, const ca_fft *fft) {
  lua_Integer all = ca_fft_result_length(fft), kept = ca_option_integer(L, options, "keep", all);
  if (kept < 1 || kept > all) ca_raise(L, "keep must be from 1 to %I, not %I", all, kept);
  return kept;
}

static int transform(lua_State *L) {
  ca_check_options(L, 2, "n, axis, norm, engine, keep");
  const ca_array *array = ca_check_array(L, 1);
  ca_fft fft = {.axis = ca_option_axis(L, 2, &array->shape, -1),
                .inverse = ca_variant(L) & INVERSE,
                .real = ca_variant(L) & REAL,
                .by_clfft = ca_option_choice(L, 2, "engine", "templates, clfft")};
  if (fft.by_clfft) ca_check_trusted(L, "the engine 'clfft'");
  if (fft.real && !fft.inverse && ca_dtype_kind(array->dtype) == CA_COMPLEX)
    ca_raise(L, "the array is %s: take its :real(), or use the complex transform",
             ca_dtype_name(array->dtype));
  int64_t given = array->shape.dims[fft.axis];
  fft.length = ca_option_integer(L, 2, "n", fft.real && fft.inverse ? 2 * (given - 1) : given);
  check_length(L, fft.length);
  fft.kept = kept_for(L, 2, &fft);
  fft.scale = scale_for(L, 2, &fft);
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_fft_array(&fft, array, result));
  return 1;
}

static int fast_length(lua_State *L) {
  ca_check_last(L, 1, "it takes only a length");
  int64_t least = ca_check_integer(L, 1, "the length");
  check_length(L, least);
  lua_pushinteger(L, ca_fft_fast_length(least));
  return 1;
}

// frames(array, size, hop): the whole frames of the last axis, as a view.
static int frames(lua_State *L) {
  ca_check_last(L, 3, "it takes the array, a size and a hop, and frames the last axis");
  const ca_array *array = ca_check_array(L, 1);
  int64_t size = ca_check_integer(L, 2, "size"), hop = ca_check_integer(L, 3, "hop");
  int last = ca_resolve_axis(L, -1, &array->shape);
  if (size < 1 || hop < 1)
    ca_raise(L, "size and hop must be at least 1, not %I and %I", (lua_Integer)size,
             (lua_Integer)hop);
  if (array->shape.ndim == CA_MOST_AXES)
    ca_raise(L, "the frames would need more than %d axes", CA_MOST_AXES);
  int64_t length = array->shape.dims[last], count = length < size ? 0 : (length - size) / hop + 1;
  ca_array starts = ca_view_slice(array, last, 0, count, hop);
  ca_array view = ca_view_insert_axis(&starts, last + 1, size, array->strides[last]);
  view.read_only |= hop < size;
  CA_CALL(L, ca_shape_check(ca_runtime_of(L), &view.shape, ca_dtype_size(view.dtype)));
  return ca_return_view(L, &view);
}

void ca_open_fft(lua_State *L) {
  static const ca_lua_function functions[] = {{"fft", transform, 0},
                                              {"ifft", transform, INVERSE},
                                              {"rfft", transform, REAL},
                                              {"irfft", transform, REAL | INVERSE},
                                              {"frames", frames, 0},
                                              {"fast_length", fast_length, 0},
                                              {0}};
  ca_register(L, functions);
}
