#include "ops/fold.h"

#include "fuse/evaluate.h"
#include "fuse/hole.h"
#include "fuse/map.h"

#include <math.h>

enum {
  MOST_STEPS = 256,    // additions in a row into one total, which bounds the rounding error
  LEAST_GPU_STEPS = 4, // fewer do not pay for a second pass
  GPU_GROUPS_FOR_EACH_UNIT = 16,
  CPU_GROUPS_FOR_EACH_UNIT = 8,
  LEAST_CPU_WORK = 1 << 15, // elements
  CPU_COLUMN_BLOCK = 256,   // vectors: a few pages of each row
  PAGE = 4096,
  MANY_CHUNKS = 32,
  MOST_TURNED_TOTALS = 1 << 19, // few enough to be read across from a GPU's cache
  ROWS_IN_FLIGHT = 4,
  MOST_LIGHT_COST = 8,
  SHORT_CPU_ROW = 16,
  LEAST_CPU_ROWS = 32,
};

const char *ca_combine_name(ca_function combine) {
  return combine == CA_ADD        ? "add"
         : combine == CA_MULTIPLY ? "multiply"
         : combine == CA_MINIMUM  ? "minimum"
                                  : "maximum";
}

static ca_element extreme_integer(ca_dtype dtype, bool greatest) {
  int bits = dtype == CA_BOOL ? 1 : 8 * ca_dtype_size(dtype) - ca_dtypes[dtype].is_signed;
  uint64_t most = UINT64_MAX >> (64 - bits);
  ca_scalar value = ca_integer_scalar((int64_t)(greatest                     ? most
                                                : ca_dtypes[dtype].is_signed ? ~most
                                                                             : 0));
  ca_element element = {0};
  ca_scalar_store(NULL, &value, dtype, &element);
  return element;
}

ca_element ca_combine_identity(ca_function combine, ca_dtype dtype) {
  ca_scalar value = ca_integer_scalar(combine == CA_MULTIPLY);
  if (combine == CA_MINIMUM || combine == CA_MAXIMUM) {
    if (ca_dtype_kind(dtype) <= CA_INTEGER) return extreme_integer(dtype, combine == CA_MINIMUM);
    double end = combine == CA_MINIMUM ? INFINITY : -INFINITY;
    value = (ca_scalar){.kind = ca_dtype_kind(dtype), .re = end, .im = end};
  }
  ca_element element = {0};
  ca_scalar_store(NULL, &value, dtype, &element);
  return element;
}

// One launch. With several chunks it leaves {outer, chunks, inner} partial results for the next.
typedef struct pass {
  ca_fold fold;
  ca_array values, places; // places come from an earlier pass
  int64_t chunks, span;    // pieces of the length, and the elements in each
  int64_t team;            // work-items that share a piece of a row
  int64_t blocks;          // pieces of the inner axis
  int64_t rounds, groups;  // pieces for each team in turn
  bool short_rows;         // each lane takes a row
} pass;

static int column_block(const ca_profile *profile) {
  return profile->cpu_shaped ? CPU_COLUMN_BLOCK : 1;
}

// Cuts the length until there is work for the whole device, in pieces that are worth having.
static void plan_pass(pass *pass, const ca_profile *profile) {
  ca_split split = pass->fold.split;
  int64_t lanes = ca_profile_lanes(profile), group = ca_profile_group(profile);
  bool rows = split.inner == 1, cpu = profile->cpu_shaped;
  pass->short_rows = cpu && rows && split.length <= SHORT_CPU_ROW && split.outer > SHORT_CPU_ROW &&
                     !pass->places.storage;
  int64_t wanted_groups =
      profile->compute_units * (cpu ? CPU_GROUPS_FOR_EACH_UNIT : GPU_GROUPS_FOR_EACH_UNIT);
  int64_t width = rows ? 1 : ca_min(split.inner, lanes * column_block(profile));
  pass->team =
      rows ? ca_min(group, ca_power_of_two_up(ca_divide_up(split.length, lanes * LEAST_GPU_STEPS)))
           : 1;
  pass->blocks = ca_divide_up(split.inner, width);
  int64_t step = rows ? pass->team * lanes : 1, teams = group / pass->team;
  int64_t wanted_chunks = ca_divide_up(wanted_groups * teams, split.outer * pass->blocks);
  int64_t least_span = cpu ? ca_max(LEAST_CPU_WORK / width, LEAST_CPU_ROWS)
                           : step * LEAST_GPU_STEPS * (rows ? 2 : 8);
  int64_t span = ca_max(ca_divide_up(split.length, wanted_chunks), least_span);
  pass->span = ca_min(ca_round_up(span, step), step * MOST_STEPS * (rows ? 1 : 4));
  pass->chunks = ca_divide_up(split.length, pass->span);
  int64_t pieces = split.outer * pass->chunks * pass->blocks;
  int64_t least_rounds = LEAST_CPU_WORK / (ca_min(pass->span, split.length) * width);
  pass->rounds = cpu ? ca_max(ca_divide_up(pieces, wanted_groups), least_rounds) : 1;
  if (pass->short_rows) pass->rounds = ca_round_up(pass->rounds, lanes);
  pass->groups = ca_divide_up(pieces, teams * pass->rounds);
}

// A GPU's column waits for each row in turn, unless its load is costly enough to hide that.
static int rows_in_flight(const pass *pass) {
  const ca_node *node = ca_pending_node(&pass->values);
  bool is_light = !node || node->cost <= MOST_LIGHT_COST;
  return is_light && !ca_array_device(&pass->values)->profile.cpu_shaped ? ROWS_IN_FLIGHT : 1;
}

static void describe_pass(const pass *pass, ca_kernel *kernel) {
  ca_device *device = ca_array_device(&pass->values);
  ca_split split = pass->fold.split;
  ca_element identity = ca_combine_identity(pass->fold.combine, pass->values.dtype);
  const char *template = pass->short_rows   ? "reduce/short_rows.cl"
                         : split.inner == 1 ? "reduce/rows.cl"
                                            : "reduce/columns.cl";
  ca_kernel_begin(kernel, device, template, ca_profile_group(&device->profile));
  ca_kernel_fill_text(kernel, "combine", ca_combine_name(pass->fold.combine));
  ca_kernel_fill_text(kernel, "fails", pass->fold.combine == CA_MINIMUM ? "ge" : "le");
  ca_kernel_fill_number(kernel, "positions", pass->fold.positions);
  ca_kernel_fill_number(kernel, "places_given", pass->places.storage != NULL);
  ca_kernel_fill_number(kernel, "gives_positions", pass->fold.positions && pass->chunks == 1);
  ca_kernel_fill_number(kernel, "block", column_block(&device->profile));
  int64_t row_bytes = split.inner * ca_dtype_size(pass->values.dtype);
  ca_kernel_fill_number(kernel, "pages_apart", device->profile.cpu_shaped && row_bytes % PAGE == 0);
  ca_kernel_fill_number(kernel, "in_flight", rows_in_flight(pass));
  ca_kernel_fill_number(kernel, "longest", SHORT_CPU_ROW);
  ca_kernel_fill_number(kernel, "unrolls", split.inner == 1 && ca_stream_unrolls(&pass->values));
  ca_kernel_index(kernel, split.outer * pass->chunks * pass->blocks);
  ca_kernel_index(kernel, pass->rounds);
  ca_kernel_axis(kernel, pass->chunks, 0);
  ca_kernel_index(kernel, split.length);
  ca_kernel_index(kernel, pass->span);
  ca_kernel_bytes(kernel, &identity, ca_dtype_size(pass->values.dtype));
  if (pass->short_rows) return;
  if (split.inner == 1) {
    ca_kernel_uint(kernel, ca_log2_up(pass->team));
  } else {
    ca_kernel_axis(kernel, pass->blocks, 0);
    ca_kernel_index(kernel, split.inner);
  }
}

static ca_dtype place_dtype(const ca_fold *fold) {
  return fold->split.length < INT32_MAX ? CA_INT32 : CA_INT64;
}

// Writes to the sink, or without one, to the next pass's inputs.
static ca_status run_pass(const pass *pass, ca_dtype places, const ca_sink *sink,
                          const struct pass *next) {
  ca_split split = pass->fold.split;
  int lanes = ca_profile_lanes(&ca_array_device(&pass->values)->profile);
  int store_lanes = split.inner == 1 && !pass->short_rows ? 1 : lanes;
  bool aligned =
      split.inner == 1 ? split.outer == 1 || split.length % lanes == 0 : split.inner % lanes == 0;
  int flags = aligned ? CA_ALIGNED : 0, store_flags = split.inner == 1 ? 0 : flags;
  ca_fused_hole holes[8] = {
      ca_load_hole("load", &pass->values, lanes, flags),
      ca_type_hole("one", pass->values.dtype, 1),
      sink ? ca_store_hole("store", sink, store_lanes, store_flags)
           : ca_write_hole("store", &next->values, store_lanes, store_flags),
  };
  int count = 3;
  if (pass->fold.positions) {
    holes[count++] = pass->places.storage ? ca_load_hole("place", &pass->places, lanes, flags)
                                          : ca_type_hole("place", places, lanes);
    holes[count++] = ca_type_hole("one_place", places, 1);
    if (!sink)
      holes[count++] = ca_write_hole("store_place", &next->places, store_lanes, store_flags);
  }
  ca_kernel kernel;
  describe_pass(pass, &kernel);
  return ca_launch_fused(&kernel, pass->groups, holes, count);
}

static ca_array columns_as_rows(const ca_array *totals, ca_split split) {
  ca_shape shape = {3, {split.outer, split.length, split.inner}};
  ca_array columns = ca_view_whole(totals->storage, &shape);
  return ca_view_move_axis(&columns, 1, 2);
}

// A team shares a row, where a column would take one work-item and several more passes.
static void turn_to_rows(pass *pass) {
  ca_split split = pass->fold.split;
  pass->values = columns_as_rows(&pass->values, split);
  if (pass->places.storage) pass->places = columns_as_rows(&pass->places, split);
  pass->fold.split = (ca_split){split.outer * split.inner, split.length, 1};
}

static ca_status run_passes(pass *current, ca_dtype places_dtype, const ca_sink *sink) {
  ca_device *device = ca_array_device(&current->values);
  plan_pass(current, &device->profile);
  if (current->chunks == 1) return run_pass(current, places_dtype, sink, NULL);
  CA_SCOPED_ARRAY(values);
  CA_SCOPED_ARRAY(places);
  ca_fold fold = current->fold;
  fold.split.length = current->chunks;
  ca_shape shape = ca_vector_shape(fold.split.outer * fold.split.length * fold.split.inner);
  CA_TRY(ca_array_new(device, current->values.dtype, &shape, &values));
  if (fold.positions) CA_TRY(ca_array_new(device, places_dtype, &shape, &places));
  pass next = {.fold = fold, .values = values, .places = places};
  CA_TRY(run_pass(current, places_dtype, NULL, &next));
  if (!device->profile.cpu_shaped && fold.split.inner > 1 && fold.split.length > MANY_CHUNKS &&
      ca_array_size(&values) <= MOST_TURNED_TOTALS)
    turn_to_rows(&next);
  return run_passes(&next, places_dtype, sink);
}

// Gives no storage unless the algorithm below the values can shorten the sum itself.
static ca_status sum_in_source(const pass *first, ca_array *sums) {
  if (first->fold.combine != CA_ADD || first->fold.split.inner == 1) return CA_OK;
  ca_sink below;
  CA_TRY(ca_find_source(&first->values, &below));
  if (!below.source || !below.source->algorithm->sum_pieces) return CA_OK;
  return below.source->algorithm->sum_pieces(&below, first->fold.split, sums);
}

static ca_status run_fold(const ca_node *node, const ca_sink *sink) {
  pass first = {.fold = *(const ca_fold *)node->recipe, .values = *ca_node_input(node, 0)};
  CA_SCOPED_ARRAY(sums);
  CA_TRY(sum_in_source(&first, &sums));
  if (sums.storage) {
    first.values = sums;
    first.fold.split = ca_shape_split(&sums.shape, 2, 2);
  }
  return run_passes(&first, place_dtype(&first.fold), sink);
}

ca_status ca_fold_array(const ca_fold *fold, const ca_array *array, const ca_shape *shape,
                        ca_array *result) {
  static const ca_algorithm algorithm = {.fuses_store = true, .run = run_fold};
  ca_algorithm_call call = {
      &algorithm, fold->positions ? place_dtype(fold) : array->dtype, array, 1, fold, sizeof *fold};
  CA_SCOPED_ARRAY(folded);
  CA_TRY(ca_node_algorithm(ca_array_device(array), &call, shape, &folded));
  return ca_cast(&folded, fold->positions ? CA_INT64 : array->dtype, result);
}
