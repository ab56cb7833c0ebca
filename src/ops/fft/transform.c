#include "ops/fft/transform.h"

#include "device/runtime.h"
#include "fuse/evaluate.h"
#include "ops/fft/tangle.h"

#include <string.h>

typedef struct transform {
  ca_fft fft;
  ca_fft_chip chip;
  ca_split input;
  bool rader;
} transform;

static const ca_algorithm algorithm;

static transform describe(const ca_fft *fft, const ca_array *array) {
  transform described = {*fft,
                         ca_fft_chip_of(ca_array_device(array), ca_fft_dtype(array), fft->length),
                         .input = ca_shape_split(&array->shape, fft->axis, fft->axis)};
  described.rader =
      !fft->real && ca_fft_suits_rader(&described.chip, fft->length, described.input.inner > 1);
  return described;
}

static int64_t points_of(const ca_fft *fft) { return fft->real ? fft->length / 2 : fft->length; }

static bool fits_on_chip(const transform *transform, bool shares_points) {
  ca_split split = transform->input;
  ca_fft_use use = {split.inner > 1, transform->fft.real, .shares_points = shares_points};
  return ca_fft_takes_one_pass(&transform->chip, points_of(&transform->fft),
                               split.outer * split.inner, use);
}

static bool is_one_pass(const transform *transform) {
  return fits_on_chip(transform, transform->fft.real);
}

// Several passes take the samples of rows two at a time, so no end may cut a pair.
static bool can_be_halved(const transform *transform) {
  const ca_fft *fft = &transform->fft;
  if (fft->length % 2 == 1 || is_one_pass(transform)) return fft->length % 2 == 0;
  int64_t samples = fft->inverse ? ca_fft_result_length(fft) : transform->input.length;
  return transform->input.inner == 1 && samples % 2 == 0 && points_of(fft) >= CA_FFT_LEAST_TANGLED;
}

bool ca_fft_has_node(const ca_fft *fft, const ca_array *array) {
  transform transform = describe(fft, array);
  if (fft->real && !can_be_halved(&transform)) return false;
  if (transform.rader) return true;
  if (!fft->real && ca_fft_prefers_bluestein(&transform.chip, fft->length)) return false;
  return ca_fft_has_butterflies(&transform.chip, points_of(fft));
}

// The whole transform as one pass, which a long one then cuts up.
static ca_fft_pass whole_pass(const ca_node *node, const ca_sink *sink) {
  const transform *transform = node->recipe;
  const ca_fft *fft = &transform->fft;
  int64_t inner = transform->input.inner, given = transform->input.length;
  int64_t stored = ca_fft_result_length(fft) * inner;
  return (ca_fft_pass){
      .run = ca_fft_run_pass,
      .chip = transform->chip,
      .length = points_of(fft) - transform->rader,
      .rader = transform->rader,
      .count = transform->input.outer * inner,
      .halved = fft->real,
      .inverse = fft->inverse,
      .scale = fft->scale,
      .load = {inner, given * inner, ca_min(given, ca_fft_input_length(fft)) * inner},
      .store = {inner, stored, stored},
      .done = 1,
      .inner = inner,
      .input = ca_node_input(node, 0),
      .sink = sink};
}

static bool keeps_all(const ca_fft *fft) {
  ca_fft all = *fft;
  all.kept = 0;
  return ca_fft_result_length(fft) == ca_fft_result_length(&all);
}

// Whether `back` undoes the layout of `there`, so that the spectra can stay where they are.
static bool turns_back(const transform *there, const transform *back) {
  return there->fft.length == back->fft.length && there->fft.real == back->fft.real &&
         there->fft.inverse != back->fft.inverse && !(there->fft.real && there->fft.inverse) &&
         keeps_all(&there->fft) && back->input.length == ca_fft_result_length(&there->fft) &&
         there->input.inner == back->input.inner && (is_one_pass(there) || !there->fft.real) &&
         memcmp(&there->chip, &back->chip, sizeof back->chip) == 0 && !there->rader && !back->rader;
}

// Passes take turns between the result's own buffer, if that is large enough, and one other.
static ca_status scratch_for(ca_storage *result, int64_t size, int passes_left, ca_array *scratch) {
  ca_shape shape = ca_vector_shape(size);
  if (passes_left % 2 == 1 || result->size < size)
    return ca_array_new(result->device, result->dtype, &shape, scratch);
  ca_array view = ca_view_whole(result, &shape);
  ca_array_share(&view, scratch);
  return CA_OK;
}

// The buffer of the sink's root, as points. It is borrowed, so its references never reach 0.
static ca_storage borrow_result(const ca_sink *sink) {
  const ca_storage *root = &sink->root->storage;
  ca_dtype dtype = ca_dtype_complex(ca_dtype_part(sink->source->storage.dtype));
  return (ca_storage){root->device, root->buffer, dtype,
                      .size = ca_storage_bytes(root) / ca_dtype_size(dtype), .references = 1};
}

// A load would run it anyway, but only once the scratch space is taken too.
static ca_status evaluate_if_algorithm(const ca_array *array) {
  ca_sink below;
  CA_TRY(ca_find_source(array, &below));
  return below.source ? ca_evaluate(array) : CA_OK;
}

// Stockham's algorithm, with passes as its stages. An inverse has them in the reverse order, so
// that it starts on the points with which a forward transform ends. Returns how many there are.
static int cut_into_passes(const ca_fft_pass whole, ca_fft_pass *passes) {
  int lengths[CA_FFT_MOST_PASSES], count = ca_fft_split(&whole.chip, whole.length, lengths);
  int64_t slab = whole.length * whole.inner, done = 1;
  for (int p = 0; p < count; done *= passes[p++].length) {
    ca_fft_pass *pass = &passes[p];
    *pass = whole;
    pass->length = lengths[whole.inverse ? count - 1 - p : p];
    pass->count = whole.count * whole.length / pass->length;
    pass->done = done;
    pass->load.inner = slab / pass->length;
    pass->store.inner = done * whole.inner;
    if (p > 0) pass->load.slab = pass->load.limit = slab;
    if (p == count - 1) continue;
    pass->store.slab = pass->store.limit = pass->store.inner * pass->length;
    pass->scale = 1;
    pass->sink = NULL;
  }
  return count;
}

// A long real transform is a complex one of half the length, with a step that tangles before it or
// untangles after it.
static int cut_halved(const ca_fft_pass whole, ca_fft_pass *passes) {
  ca_fft_pass points = whole, tangling = whole;
  points.halved = false;
  tangling.run = ca_fft_run_tangle;
  ca_fft_pass *first = whole.inverse ? &tangling : &points,
              *second = whole.inverse ? &points : &tangling;
  first->store = second->load = (ca_fft_side){1, whole.length, whole.length};
  first->scale = 1;
  first->sink = NULL;
  int count = cut_into_passes(points, passes + whole.inverse);
  passes[whole.inverse ? 0 : count] = tangling;
  return count + 1;
}

static int list_passes(const ca_node *node, const ca_sink *sink, ca_fft_pass *passes) {
  *passes = whole_pass(node, sink);
  if (is_one_pass(node->recipe)) return 1;
  return (passes->halved ? cut_halved : cut_into_passes)(*passes, passes);
}

// The last pass there and the first one back become one, with the filter between them.
static int list_filter_passes(const ca_node *back, const ca_sink *filter, const ca_sink *sink,
                              ca_fft_pass *passes) {
  int last = list_passes(filter->source, NULL, passes) - 1;
  ca_fft_pass turn = passes[last];
  int count = last + list_passes(back, sink, passes + last);
  turn.filter = filter;
  turn.filter_scale = turn.scale;
  turn.scale = passes[last].scale;
  turn.store = passes[last].store;
  turn.sink = passes[last].sink;
  passes[last] = turn;
  return count;
}

// Makes a pass load strips of `width` columns that each lie in one piece, and gives the view
// through which the pass before it stores them.
static ca_array as_strips(ca_fft_pass *pass, int64_t width, const ca_array *scratch) {
  ca_fft_side whole = pass->load;
  int64_t rows = whole.slab / whole.inner;
  pass->load = (ca_fft_side){width, rows * width, whole.limit / whole.inner * width};
  ca_shape shape = {4, {ca_array_size(scratch) / whole.slab, whole.inner / width, rows, width}};
  ca_array strips = ca_view_whole(scratch->storage, &shape);
  return ca_view_move_axis(&strips, 2, 1);
}

static ca_status run_passes(ca_fft_pass *passes, int count, const ca_sink *sink) {
  if (count > 1) CA_TRY(evaluate_if_algorithm(passes->input));
  ca_storage result = borrow_result(sink);
  CA_SCOPED_ARRAY(input);
  for (; count > 1; count--, passes++) {
    CA_SCOPED_ARRAY(output);
    CA_TRY(scratch_for(&result, passes->count * passes->length, count - 1, &output));
    int64_t width = ca_fft_strip_width(&passes[1]);
    ca_array view = width ? as_strips(&passes[1], width, &output) : output;
    passes->output = &view;
    passes->stores_strips = width > 0;
    CA_TRY(passes->run(passes));
    ca_array_share(&output, &input);
    passes[1].input = &input;
  }
  return passes->run(passes);
}

// Whether `below` is a plain transform that had better store its result as strips for `first`.
static bool hands_over_strips(const ca_sink *below, const ca_fft_pass *first) {
  const transform *transform = below->source->recipe;
  return below->root == below->source && !transform->fft.real && !transform->rader &&
         keeps_all(&transform->fft) && is_one_pass(transform) && ca_fft_strip_width(first);
}

static ca_status run(const ca_node *node, const ca_sink *sink) {
  ca_fft_pass room[2 * CA_FFT_MOST_PASSES], *passes = room + 1;
  ca_sink below;
  CA_TRY(ca_find_source(ca_node_input(node, 0), &below));
  bool follows_transform = below.source && below.source->algorithm == &algorithm;
  if (follows_transform && turns_back(below.source->recipe, node->recipe))
    return run_passes(room, list_filter_passes(node, &below, sink, room), sink);
  int count = list_passes(node, sink, passes);
  if (follows_transform && hands_over_strips(&below, passes)) {
    count += list_passes(below.source, NULL, --passes);
    below.source->fused_at = ++node->storage.device->runtime->clock;
  }
  return run_passes(passes, count, sink);
}

static ca_status sum_pieces(const ca_sink *sink, ca_split split, ca_array *sums) {
  const transform *transform = sink->source->recipe;
  ca_dtype dtype = sink->source->storage.dtype;
  bool real_terms =
      ca_dtype_kind(dtype) == CA_COMPLEX && sink->root->storage.dtype == ca_dtype_part(dtype);
  if (!real_terms || transform->rader || !fits_on_chip(transform, true) ||
      !keeps_all(&transform->fft) || transform->input.inner > 1 ||
      split.inner != ca_fft_result_length(&transform->fft))
    return CA_OK;
  ca_fft_pass pass = whole_pass(sink->source, sink);
  return ca_fft_sum_pass(&pass, split.length, sums);
}

static const ca_algorithm algorithm = {.fuses_store = true, .run = run, .sum_pieces = sum_pieces};

ca_status ca_fft_node(const ca_fft *fft, const ca_array *array, ca_array *result) {
  transform transform = describe(fft, array);
  ca_shape shape = ca_fft_result_shape(fft, array);
  ca_algorithm_call call = {&algorithm,      ca_fft_result_dtype(fft, array), array, 1, &transform,
                            sizeof transform};
  return ca_node_algorithm(ca_array_device(array), &call, &shape, result);
}
