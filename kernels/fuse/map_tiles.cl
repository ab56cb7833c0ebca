// Each group takes a square of the elements, so that a transposed input is read in whole cache
// lines.
#define TILE ${tile}
#define LOADS_ACROSS (TILE / load_LANES)
// Neighbouring work-items take this many loads of one row, then go down: both sides fill sectors.
#define ABREAST (CPU_SHAPED ? LOADS_ACROSS : load_LANES == 1 ? 16 : 2)

KERNEL map_tiles(index_t height, index_t width, axis_t tiles_across, HOLES) {
  index_t tile_row = GROUP_ID, tile_column = axis_peel(&tile_row, tiles_across);
  NO_UNROLL for (uint turn = LOCAL_ID; turn < TILE * LOADS_ACROSS; turn += GROUP) {
    uint down = turn / ABREAST % TILE, across = turn / (ABREAST * TILE) * ABREAST + turn % ABREAST;
    index_t row = tile_row * TILE + down, column = tile_column * TILE + across * load_LANES;
    if (row < height && column < width)
      store(row * width + column, load(row * width + column), width - column);
  }
}
