// Sorts whole rows on a CPU. Each worker takes `share` of them, and has two sides of its own.
#include "sort/bucket.cl"

KERNEL bucket_rows(WORKER_PARAMETERS, global item_t *sides, index_t side, index_t rows,
                   index_t length, index_t share, HOLES) {
  worker_t worker = START_WORKER();
  worker.sides[0] = sides + (size_t)GROUP_ID * 2 * side;
  worker.sides[1] = worker.sides[0] + side;
  for (index_t row = GROUP_ID * share, end = min(row + share, rows); row < end; row++) {
    NO_UNROLL for (index_t at = 0; at < length; at += LANES) {
      words_t keys = placed_keys(load(row * length + at), flip, WORD_LANE_NUMBERS + (word_t)at);
      write_items(worker.sides[0] + at, make_items(keys, LANE_NUMBERS + (vector_element_t)at));
    }
    sort_bucket(&worker, length, false, row * length, flip, PASS_HOLES);
  }
}
