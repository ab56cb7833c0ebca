// Sorts short rows in local memory. A group takes a tile of whole rows, each padded to 2^levels.
#include "sort/key.cl"

#include "sort/network.cl"
#include "sort/result.cl"

KERNEL sort_bitonic(index_t rows, uint length, int levels, uint rows_in_tile, word_t flip, HOLES) {
  local item_t tile[SPREAD(TILE)];
  index_t first_row = GROUP_ID * rows_in_tile, start = first_row * length;
  uint slots = min((index_t)rows_in_tile, rows - first_row) << levels, last = (1 << levels) - 1;

  // Fill the tile. A work-item's loads are all under way before it waits for the first.
  for (uint batch = LOCAL_ID; batch < ((slots + HELD - 1) & -HELD); batch += 8 * GROUP) {
    load_t values[8];
    UNROLL_ROUNDS for (uint b = 0; b < 8; b++) {
      uint slot = min(batch + b * GROUP, slots - 1);
      values[b] = load(start + (slot >> levels) * length + min(slot & last, length - 1));
    }
    UNROLL_ROUNDS for (uint b = 0; b < 8; b++) {
      uint slot = batch + b * GROUP, place = slot & last;
      item_t item = make_item(placed_keys(values[b], flip, place), place);
      tile[SPREAD(slot)] = place < length ? item : LAST_ITEM;
    }
  }

  sort_tile(tile, levels, slots);

  // Empty the tile.
  for (uint slot = LOCAL_ID; slot < slots; slot += GROUP) {
    item_t item = tile[SPREAD(slot)];
    index_t i = start + (slot >> levels) * length + (slot & last);
    if ((slot & last) >= length) continue;
    STORE_VALUES(i, item_key(item), 1);
    STORE_PLACES(i, item_place(item), 1);
  }
}
