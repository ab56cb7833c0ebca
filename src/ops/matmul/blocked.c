// Matrix products of any dtype, with a block of the result in each work-item's registers.
#include "fuse/evaluate.h"
#include "fuse/hole.h"
#include "ops/matmul/engines.h"
#include "ops/reshape.h"

// A CPU's work-item takes enough blocks to outweigh its start, and to reuse its part of `b`.
enum { CPU_PRODUCTS_AN_ITEM = 1 << 20, ITEMS_A_UNIT = 8, GPU_ITEMS_A_UNIT = 512 };

// With this many rows, a copy of `b` costs little beside the product.
enum { LEAST_ROWS_TO_PACK = 256, LEAST_DEPTH_TO_PACK = 64 };

typedef struct block {
  int rows, vectors;
} block;

// Sized for 32 registers of 64 bytes on a CPU, and for 64 words of sums on a GPU.
static block choose_block(const ca_profile *profile, const ca_product *product, ca_dtype dtype) {
  int size = ca_dtype_size(dtype), lanes = ca_profile_lanes(profile);
  block chosen = {size > 8 ? 4 : 8, size <= 4 && product->columns > lanes ? 2 : 1};
  int64_t items =
      product->batch * product->rows * product->columns / (chosen.rows * chosen.vectors * lanes);
  bool is_few = !profile->cpu_shaped && items < profile->compute_units * GPU_ITEMS_A_UNIT;
  return is_few || product->rows <= 4 ? (block){4, 1} : chosen;
}

static int64_t blocks_an_item(const ca_profile *profile, int64_t blocks, int64_t products_a_block) {
  if (!profile->cpu_shaped) return 1;
  return ca_max(ca_divide_up(CPU_PRODUCTS_AN_ITEM, products_a_block),
                blocks / (profile->compute_units * ITEMS_A_UNIT));
}

// A CPU's caches hold few lines that lie a power of two apart, so each strip of `b` that a block
// reads is copied into one piece.
static bool is_worth_packing(const ca_profile *profile, const ca_product *product, int64_t width) {
  return profile->cpu_shaped && product->columns % width == 0 && product->columns > width &&
         product->rows >= LEAST_ROWS_TO_PACK && product->depth >= LEAST_DEPTH_TO_PACK;
}

static ca_status pack(const ca_product *product, int64_t width, ca_array *b) {
  ca_shape strips = {4, {b->shape.dims[0], product->depth, product->columns / width, width}};
  CA_TRY(ca_reshape(b, &strips, b));
  ca_array packed = ca_view_move_axis(b, 2, 1);
  return ca_evaluate_whole(&packed, b);
}

static ca_status launch(const ca_product *product, block block, bool is_packed, const ca_array *a,
                        const ca_array *b, const ca_sink *sink) {
  const ca_profile *profile = &ca_array_device(a)->profile;
  int lanes = ca_profile_lanes(profile), group = ca_profile_group(profile);
  int64_t down = ca_divide_up(product->rows, block.rows),
          across = ca_divide_up(product->columns, block.vectors * lanes);
  int64_t blocks = product->batch * down * across;
  int64_t rounds =
      blocks_an_item(profile, blocks, block.rows * block.vectors * lanes * product->depth);
  bool is_aligned = product->columns % lanes == 0;
  ca_kernel kernel;
  ca_kernel_begin(&kernel, ca_array_device(a), "matmul/blocked.cl", group);
  ca_kernel_fill_number(&kernel, "rows", block.rows);
  ca_kernel_fill_number(&kernel, "vectors", block.vectors);
  ca_kernel_fill_number(&kernel, "aligned", is_aligned);
  ca_kernel_buffer(&kernel, ca_array_buffer(a));
  ca_kernel_buffer(&kernel, ca_array_buffer(b));
  const int64_t indices[] = {product->a_step,  product->b_step, product->rows, product->depth,
                             product->columns, blocks,          rounds};
  for (int i = 0; i < CA_COUNT(indices); i++) ca_kernel_index(&kernel, indices[i]);
  ca_kernel_index(&kernel, is_packed ? product->depth : 1);
  ca_kernel_index(&kernel, is_packed ? block.vectors * lanes : product->columns);
  ca_kernel_axis(&kernel, down, block.rows);
  ca_kernel_axis(&kernel, across, block.vectors * lanes);
  ca_kernel_reach(&kernel, ca_max(ca_array_size(a), ca_array_size(b)));
  ca_fused_hole hole = ca_store_hole("store", sink, lanes, is_aligned ? CA_ALIGNED : 0);
  return ca_launch_fused(&kernel, ca_divide_up(blocks, rounds * group), &hole, 1);
}

static ca_status run(const ca_node *node, const ca_sink *sink) {
  const ca_product *product = node->recipe;
  const ca_profile *profile = &node->storage.device->profile;
  block block = choose_block(profile, product, node->storage.dtype);
  int64_t width = block.vectors * ca_profile_lanes(profile);
  bool is_packed = is_worth_packing(profile, product, width);
  CA_SCOPED_ARRAY(a);
  CA_SCOPED_ARRAY(b);
  CA_TRY(ca_evaluate_whole(ca_node_input(node, 0), &a));
  ca_array_share(ca_node_input(node, 1), &b);
  CA_TRY(is_packed ? pack(product, width, &b) : ca_evaluate_whole(&b, &b));
  return launch(product, block, is_packed, &a, &b, sink);
}

const ca_algorithm ca_blocked_product = {.fuses_store = true, .run = run};
