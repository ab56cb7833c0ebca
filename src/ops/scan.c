#include "ops/scan.h"

#include "fuse/hole.h"
#include "fuse/map.h"
#include "ops/fold.h"
#include "ops/reduce.h"

enum {
  WARP = 32,
  GPU_GROUPS_FOR_EACH_UNIT = 8,
  CPU_GROUPS_FOR_EACH_UNIT = 4,
  LEAST_GPU_STEPS = 16,     // in a chunk: fewer do not pay for a second pass
  LEAST_CPU_WORK = 1 << 17, // elements, for the same reason
  CPU_COLUMN_BLOCK = 64,    // vectors: a page of each row
  SHORT_ROW = 1024,
  MOST_SHORT_ROW_STEPS = 8, // of a GPU's warp
  NARROW_COLUMNS = 8,
  NARROW_CPU_COLUMNS = 5,
  BYTES_IN_REGISTERS = 128, // of each work-item in a single pass
};

typedef struct recipe {
  ca_function combine;
  ca_split split;
} recipe;

// Scans the middle of {outer, length, inner}.
typedef struct scan {
  ca_function combine;
  ca_split split;
  const ca_array *values;
  const ca_sink *sink;
  const ca_profile *profile;
  int lanes, group, warp;
} scan;

static void begin(ca_kernel *kernel, const scan *scan, const char *template) {
  ca_kernel_begin(kernel, ca_array_device(scan->values), template, scan->group);
  ca_kernel_fill_text(kernel, "combine", ca_combine_name(scan->combine));
}

static void pass_identity(ca_kernel *kernel, const scan *scan) {
  ca_dtype dtype = scan->values->dtype;
  ca_element identity = ca_combine_identity(scan->combine, dtype);
  // Adding 0.0 would turn a -0.0 into 0.0.
  if (scan->combine == CA_ADD && ca_dtype_kind(dtype) >= CA_REAL) {
    ca_scalar zero = {.kind = ca_dtype_kind(dtype), .re = -0.0, .im = -0.0};
    ca_scalar_store(NULL, &zero, dtype, &identity);
  }
  ca_kernel_bytes(kernel, &identity, ca_dtype_size(dtype));
}

static int alignment(const scan *scan) {
  ca_split split = scan->split;
  int64_t stride = split.inner > 1 ? split.inner : split.outer > 1 ? split.length : 0;
  return stride % scan->lanes == 0 ? CA_ALIGNED : 0;
}

// Adds the holes that every kernel has to its own, of which the second may be absent.
static ca_status launch(ca_kernel *kernel, int64_t groups, const scan *scan, int flags,
                        ca_fused_hole first, const ca_fused_hole *second) {
  ca_fused_hole holes[4] = {ca_load_hole("load", scan->values, scan->lanes, flags),
                            ca_type_hole("one", scan->values->dtype, 1), first};
  if (second) holes[3] = *second;
  return ca_launch_fused(kernel, groups, holes, second ? 4 : 3);
}

static ca_fused_hole store_hole(const scan *scan, int flags) {
  return ca_store_hole("store", scan->sink, scan->lanes, flags);
}

static int64_t wanted_groups(const ca_profile *profile) {
  return profile->compute_units *
         (profile->cpu_shaped ? CPU_GROUPS_FOR_EACH_UNIT : GPU_GROUPS_FOR_EACH_UNIT);
}

static ca_status scan_short_rows(const scan *scan) {
  int64_t size = ca_array_size(scan->values), length = scan->split.length;
  int64_t step = (int64_t)scan->warp * scan->lanes;
  int64_t wanted = scan->profile->cpu_shaped
                       ? ca_stream_span(scan->profile, size)
                       : ca_min(size / wanted_groups(scan->profile), MOST_SHORT_ROW_STEPS * step);
  // Every warp starts on a whole vector.
  int64_t span = ca_round_up(ca_max(wanted, 1), length * (length % scan->lanes ? scan->lanes : 1));
  ca_kernel kernel;
  begin(&kernel, scan, "scan/short_rows.cl");
  ca_kernel_index(&kernel, size);
  ca_kernel_axis(&kernel, length, 0);
  ca_kernel_index(&kernel, span);
  pass_identity(&kernel, scan);
  ca_fused_hole reach = ca_type_hole("reach", CA_INT32, scan->lanes);
  return launch(&kernel, ca_divide_up(size, span * (scan->group / scan->warp)), scan, CA_ALIGNED,
                store_hole(scan, CA_ALIGNED), &reach);
}

static int rounds_in_one_pass(const scan *scan) {
  return BYTES_IN_REGISTERS / scan->lanes / (int)ca_max(ca_dtype_size(scan->values->dtype), 4);
}

static int64_t tiles_in_a_row(const scan *scan) {
  return ca_divide_up(scan->split.length,
                      (int64_t)scan->group * scan->lanes * rounds_in_one_pass(scan));
}

static ca_status scan_in_one_pass(const scan *scan) {
  int64_t tiles = tiles_in_a_row(scan), groups = scan->split.outer * tiles;
  // A counter, and for each tile a ulong for every four bytes of its total.
  int64_t board_bytes = 8 * (1 + groups * ca_divide_up(ca_dtype_size(scan->values->dtype), 4));
  CA_SCOPED_BUFFER(board);
  if (tiles > 1) {
    CA_TRY(ca_buffer_new(ca_array_device(scan->values), board_bytes, &board));
    CA_TRY(ca_buffer_zero(board, board_bytes));
  }
  ca_kernel kernel;
  begin(&kernel, scan, "scan/one_pass.cl");
  ca_kernel_fill_number(&kernel, "rounds", rounds_in_one_pass(scan));
  ca_kernel_fill_number(&kernel, "looks_back", tiles > 1);
  ca_kernel_axis(&kernel, tiles, 0);
  ca_kernel_index(&kernel, scan->split.length);
  pass_identity(&kernel, scan);
  ca_kernel_buffer(&kernel, board);
  return launch(&kernel, groups, scan, alignment(scan), store_hole(scan, alignment(scan)), NULL);
}

// How the length and the inner axis are cut into pieces, each for a warp or a work-item.
typedef struct cutting {
  int64_t chunks, span; // along the length, and the elements of each
  int64_t blocks;       // across the inner axis
  int64_t pieces, groups;
  int64_t rounds; // the pieces that a work-item takes in turn
} cutting;

static int column_block(const scan *scan) {
  return scan->profile->cpu_shaped ? CPU_COLUMN_BLOCK : 1;
}

// Cutting the length costs a second pass, so it is left whole if the other axes fill the device.
static cutting cut(const scan *scan) {
  ca_split split = scan->split;
  bool rows = split.inner == 1, cpu = scan->profile->cpu_shaped;
  int64_t width = ca_min(split.inner, (int64_t)scan->lanes * column_block(scan));
  int64_t step = rows ? scan->warp * scan->lanes : 1, teams = scan->group / (rows ? scan->warp : 1);
  cutting cut = {.blocks = ca_divide_up(split.inner, width), .rounds = 1};
  int64_t wanted_chunks = wanted_groups(scan->profile) * teams / (split.outer * cut.blocks);
  int64_t span = ca_max(ca_divide_up(split.length, wanted_chunks > 2 ? wanted_chunks : 1),
                        cpu ? LEAST_CPU_WORK / width : LEAST_GPU_STEPS * step);
  cut.span = ca_round_up(ca_min(span, split.length), step);
  cut.chunks = ca_divide_up(split.length, cut.span);
  cut.pieces = split.outer * cut.chunks * cut.blocks;
  if (cpu && !rows) cut.rounds = ca_divide_up(LEAST_CPU_WORK / 4, cut.span * width);
  cut.groups = ca_divide_up(cut.pieces, teams * cut.rounds);
  return cut;
}

static ca_status scan_pieces(const scan *scan, const cutting *cut, ca_fused_hole out,
                             const ca_fused_hole *carries) {
  ca_kernel kernel;
  begin(&kernel, scan, scan->split.inner == 1 ? "scan/rows.cl" : "scan/columns.cl");
  ca_kernel_fill_number(&kernel, "block", column_block(scan));
  ca_kernel_index(&kernel, cut->pieces);
  ca_kernel_axis(&kernel, cut->chunks, 0);
  ca_kernel_index(&kernel, scan->split.length);
  ca_kernel_index(&kernel, cut->span);
  pass_identity(&kernel, scan);
  if (scan->split.inner > 1) {
    ca_kernel_index(&kernel, cut->rounds);
    ca_kernel_axis(&kernel, cut->blocks, 0);
    ca_kernel_index(&kernel, scan->split.inner);
  }
  return launch(&kernel, cut->groups, scan, alignment(scan) | (cut->chunks > 1 ? CA_AGAIN : 0), out,
                carries);
}

// With several chunks: their totals, a scan of those, and each chunk again from its carry.
static ca_status scan_in_chunks(const scan *scan) {
  cutting pieces = cut(scan);
  ca_fused_hole store = store_hole(scan, alignment(scan));
  if (pieces.chunks == 1) return scan_pieces(scan, &pieces, store, NULL);
  int lanes = scan->split.inner == 1 ? 1 : scan->lanes;
  ca_shape shape = {3, {scan->split.outer, pieces.chunks, scan->split.inner}};
  CA_SCOPED_ARRAY(totals);
  CA_TRY(ca_array_new(ca_array_device(scan->values), scan->values->dtype, &shape, &totals));
  CA_TRY(scan_pieces(scan, &pieces, ca_write_hole("totals", &totals, lanes, 0), NULL));
  CA_TRY(ca_scan(scan->combine, &totals, 1, totals.dtype, &totals));
  ca_fused_hole carries = ca_load_hole("carries", &totals, lanes, 0);
  return scan_pieces(scan, &pieces, store, &carries);
}

static ca_status run_scan(const ca_node *node, const ca_sink *sink) {
  const recipe *recipe = node->recipe;
  const ca_profile *profile = &node->storage.device->profile;
  int group = ca_profile_group(profile);
  scan scan = {recipe->combine,           recipe->split, ca_node_input(node, 0),  sink, profile,
               ca_profile_lanes(profile), group,         (int)ca_min(group, WARP)};
  ca_split split = scan.split;
  if (split.inner > 1) return scan_in_chunks(&scan);
  if (split.length <= SHORT_ROW && split.outer > 1) return scan_short_rows(&scan);
  bool enough_rows = split.outer >= wanted_groups(profile) * (group / scan.warp) / 2;
  bool one_pass = !profile->cpu_shaped && !enough_rows &&
                  (profile->forward_progress || tiles_in_a_row(&scan) == 1);
  return one_pass ? scan_in_one_pass(&scan) : scan_in_chunks(&scan);
}

ca_dtype ca_scan_dtype(ca_function combine, ca_dtype dtype) {
  return combine == CA_ADD || combine == CA_MULTIPLY ? ca_accumulator_dtype(dtype) : dtype;
}

// A GPU's work-items would each go down their own distant rows, and a CPU's lanes would be mostly
// idle, so these are scanned transposed.
static bool has_long_narrow_columns(const ca_profile *profile, ca_split split) {
  int64_t narrow = profile->cpu_shaped ? NARROW_CPU_COLUMNS : NARROW_COLUMNS;
  return split.inner > 1 && split.inner < narrow && split.length > SHORT_ROW;
}

ca_status ca_scan(ca_function combine, const ca_array *array, int axis, ca_dtype dtype,
                  ca_array *result) {
  static const ca_algorithm algorithm = {.fuses_store = true, .run = run_scan};
  recipe recipe = {combine, ca_shape_split(&array->shape, axis, axis)};
  if (recipe.split.length <= 1) return ca_copy_as(array, dtype, result);
  CA_SCOPED_ARRAY(values);
  if (has_long_narrow_columns(&ca_array_device(array)->profile, recipe.split)) {
    int last = array->shape.ndim - 1;
    ca_array rows = ca_view_move_axis(array, axis, last);
    CA_TRY(ca_scan(combine, &rows, last, dtype, &values));
    ca_array columns = ca_view_move_axis(&values, last, axis);
    return ca_copy_as(&columns, dtype, result);
  }
  CA_TRY(ca_cast(array, dtype, &values));
  ca_algorithm_call call = {&algorithm, dtype, &values, 1, &recipe, sizeof recipe};
  return ca_node_algorithm(ca_array_device(array), &call, &array->shape, result);
}
