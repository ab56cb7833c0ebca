// Products of real matrices on a GPU, in tiles whose factors pass through local memory.
#include "fuse/evaluate.h"
#include "fuse/hole.h"
#include "ops/matmul/engines.h"
#include "ops/reduce.h"

enum {
  LANES = 4,
  // Smaller products would leave most of any tile idle.
  LEAST_ROWS = 16,
  LEAST_DEPTH = 16,
  LEAST_COLUMNS = 8,
  LEAST_PIECE = 128, // of the depth
  // What it costs to store a sum, and to add up the pieces.
  STORE_IN_DEPTH = 32,
  SUM_IN_PRODUCTS = 1 << 20,
};

typedef struct tile {
  int rows, columns, slice;
  int squares_down, squares_across; // of 4 by 4 sums, in each work-item
  int resident;                     // groups that keep a compute unit busy
  double speed;                     // of its sums, against those of the largest tile
} tile;

static const tile tiles[] = {
    {128, 128, 8, 2, 2, 2, 1},   {128, 64, 16, 2, 2, 2, 0.95}, {64, 64, 16, 1, 1, 2, 0.7},
    {32, 32, 16, 1, 1, 6, 0.55}, {64, 16, 32, 1, 1, 4, 0.45},  {16, 64, 16, 1, 1, 6, 0.45},
};

typedef struct tiling {
  ca_product product;
  const tile *tile;
  int64_t piece; // of the depth, for one group
} tiling;

static int group_of(const tile *tile) {
  return tile->rows * tile->columns / (16 * tile->squares_down * tile->squares_across);
}

static bool fits(const tile *tile, const ca_profile *profile, ca_dtype dtype) {
  int64_t bytes = 2L * tile->slice * (tile->rows + LANES + tile->columns) * ca_dtype_size(dtype);
  return group_of(tile) <= profile->group && bytes <= profile->local_bytes;
}

static int64_t count_tiles(const tile *tile, const ca_product *product) {
  return product->batch * ca_divide_up(product->rows, tile->rows) *
         ca_divide_up(product->columns, tile->columns);
}

static int64_t count_pieces(const tiling *tiling) {
  return ca_divide_up(tiling->product.depth, tiling->piece);
}

// Cuts the depth if there are too few tiles for the device.
static tiling tile_with(const tile *tile, const ca_profile *profile, const ca_product *product) {
  int64_t pieces = ca_max(profile->compute_units * tile->resident / count_tiles(tile, product), 1);
  int64_t piece = ca_max(ca_divide_up(product->depth, pieces), LEAST_PIECE);
  return (tiling){*product, tile, ca_round_up(piece, tile->slice)};
}

// The work of the busiest compute unit, idle sums included.
static double cost_of(const tiling *tiling, const ca_profile *profile) {
  const tile *tile = tiling->tile;
  int64_t groups = count_tiles(tile, &tiling->product) * count_pieces(tiling);
  int64_t turns = ca_max(ca_divide_up(groups, profile->compute_units), tile->resident);
  int64_t depth = ca_min(tiling->piece, tiling->product.depth) + STORE_IN_DEPTH;
  return (double)(turns * tile->rows * tile->columns) * (double)depth / tile->speed +
         (count_pieces(tiling) > 1 ? SUM_IN_PRODUCTS : 0);
}

// Has no tile if none fits the device.
static tiling choose(const ca_profile *profile, ca_dtype dtype, const ca_product *product) {
  tiling best = {.tile = NULL};
  for (const tile *tile = tiles; tile < tiles + CA_COUNT(tiles); tile++) {
    if (!fits(tile, profile, dtype)) continue;
    tiling tried = tile_with(tile, profile, product);
    if (!best.tile || cost_of(&tried, profile) < cost_of(&best, profile)) best = tried;
  }
  return best;
}

bool ca_suits_tiled_product(const ca_device *device, ca_dtype dtype, const ca_product *product) {
  return !device->profile.cpu_shaped && ca_dtype_kind(dtype) == CA_REAL &&
         product->rows >= LEAST_ROWS && product->depth >= LEAST_DEPTH &&
         product->columns >= LEAST_COLUMNS && choose(&device->profile, dtype, product).tile;
}

static ca_status launch(const tiling *tiling, const ca_array *a, const ca_array *b,
                        const ca_sink *sink) {
  const ca_product *product = &tiling->product;
  const tile *tile = tiling->tile;
  bool is_aligned = product->columns % LANES == 0;
  ca_kernel kernel;
  ca_kernel_begin(&kernel, ca_array_device(a), "matmul/tiled.cl", group_of(tile));
  ca_kernel_fill_number(&kernel, "tile_rows", tile->rows);
  ca_kernel_fill_number(&kernel, "tile_columns", tile->columns);
  ca_kernel_fill_number(&kernel, "slice", tile->slice);
  ca_kernel_fill_number(&kernel, "squares_down", tile->squares_down);
  ca_kernel_fill_number(&kernel, "squares_across", tile->squares_across);
  ca_kernel_fill_number(&kernel, "a_width", product->depth % LANES == 0 ? LANES : 1);
  ca_kernel_fill_number(&kernel, "b_width", is_aligned ? LANES : 1);
  ca_kernel_buffer(&kernel, ca_array_buffer(a));
  ca_kernel_buffer(&kernel, ca_array_buffer(b));
  const int64_t indices[] = {product->a_step, product->b_step, product->rows, product->depth,
                             product->columns};
  for (int i = 0; i < CA_COUNT(indices); i++) ca_kernel_index(&kernel, indices[i]);
  ca_kernel_axis(&kernel, count_pieces(tiling), tiling->piece);
  ca_kernel_axis(&kernel, ca_divide_up(product->rows, tile->rows), 0);
  ca_kernel_axis(&kernel, ca_divide_up(product->columns, tile->columns), 0);
  ca_kernel_reach(&kernel, ca_max(ca_array_size(a), ca_array_size(b)));
  ca_fused_hole holes[] = {ca_store_hole("store", sink, is_aligned ? LANES : 1, CA_ALIGNED),
                           ca_type_hole("four", a->dtype, LANES)};
  int64_t groups = count_tiles(tile, product) * count_pieces(tiling);
  return ca_launch_fused(&kernel, groups, holes, CA_COUNT(holes));
}

static ca_status run(const ca_node *node, const ca_sink *sink) {
  CA_SCOPED_ARRAY(a);
  CA_SCOPED_ARRAY(b);
  CA_TRY(ca_evaluate_whole(ca_node_input(node, 0), &a));
  CA_TRY(ca_evaluate_whole(ca_node_input(node, 1), &b));
  return launch(node->recipe, &a, &b, sink);
}

ca_status ca_tiled_product(const ca_array *a, const ca_array *b, const ca_product *product,
                           ca_array *result) {
  static const ca_algorithm algorithm = {.fuses_store = true, .run = run};
  ca_device *device = ca_array_device(a);
  tiling tiling = choose(&device->profile, a->dtype, product);
  ca_algorithm_call call = {&algorithm, a->dtype, (ca_array[]){*a, *b}, 2, &tiling, sizeof tiling};
  ca_shape shape = {4, {product->batch, count_pieces(&tiling), product->rows, product->columns}};
  CA_TRY(ca_node_algorithm(device, &call, &shape, result));
  return shape.dims[1] == 1 ? CA_OK : ca_reduce(CA_SUM, result, 1u << 1, result);
}
