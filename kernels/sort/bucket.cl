// Sorts a bucket on one core of a CPU: a whole row, or a piece of a split one.
//
// A run of items is dealt into bins that divide its range of keys evenly, until neighbouring bins
// fit a network. Runs are taken in order, so sorted items stream out through a small stage.
#include "sort/vector_network.cl"

#include "sort/result.cl"

#define NETWORK_MOST ${network_most}
#define MOST_BIN_BITS ${most_bin_bits}
#define BIN_SIZE_BITS ${bin_size_bits}
#define STAGE_FULL ${stage_full}

typedef struct {
  index_t first, count, side;
} run_t;

typedef struct {
  global item_t *sides[2]; // a run is dealt from one side to the same place on the other
  global item_t *stage;
  global index_t *bins;
  global run_t *stack;
  uint staged, waiting;
} worker_t;

// Each worker's room holds its stage, its bins and its stack.
#define WORKER_PARAMETERS                                                                          \
  global uchar *rooms, index_t room_bytes, index_t bins_at, index_t stack_at, word_t flip
#define START_WORKER() worker_in(rooms + (size_t)GROUP_ID * room_bytes, bins_at, stack_at)

INLINE worker_t worker_in(global uchar *room, index_t bins_at, index_t stack_at) {
  worker_t worker;
  worker.stage = (global item_t *)room;
  worker.bins = (global index_t *)(room + bins_at);
  worker.stack = (global run_t *)(room + stack_at);
  worker.staged = worker.waiting = 0;
  return worker;
}

INLINE global item_t *items_in(const worker_t *worker, run_t run) {
  return (run.side ? worker->sides[1] : worker->sides[0]) + run.first;
}

INLINE void find_range(global const item_t *items, index_t count, word_t *low, word_t *high) {
  words_t lows = (words_t)(item_key(items[0])), highs = lows;
  NO_UNROLL for (index_t at = 0; at < count; at += LANES) {
    words_t keys = ITEMS_KEYS(read_items(items + min(at, max(count, (index_t)LANES) - LANES)));
    if (count < LANES) keys = WORD_LANE_NUMBERS < (word_t)count ? keys : lows;
    lows = keys < lows ? keys : lows;
    highs = keys > highs ? keys : highs;
  }
  *low = least_lane(lows);
  *high = ~least_lane(~highs);
}

// Leaves the end of each bin in `bins`.
INLINE void deal(global const item_t *restrict from, global item_t *restrict to, index_t count,
                 global index_t *restrict bins, uint bin_count, word_t low, uint shift) {
  for (uint bin = 0; bin < bin_count; bin++) bins[bin] = 0;
  _Pragma("unroll 4") for (size_t at = 0; at < count; at++) {
    bins[(item_key(from[at]) - low) >> shift]++;
  }
  for (index_t bin = 0, before = 0; bin < bin_count; bin++) {
    index_t size = bins[bin];
    bins[bin] = before;
    before += size;
  }
  _Pragma("unroll 4") for (size_t at = 0; at < count; at++) {
    item_t item = from[at];
    to[bins[(item_key(item) - low) >> shift]++] = item;
  }
}

// Stacks a dealt run's bins, last first, joining neighbours that fit in one block.
INLINE void stack_bins(worker_t *worker, run_t run, uint bin_count) {
  index_t end = run.count, start = run.count;
  for (int bin = bin_count - 1; bin >= 0; bin--) {
    index_t next = bin ? worker->bins[bin - 1] : 0;
    bool cut = (end - next > BLOCK) & (end > start);
    worker->stack[worker->waiting] = (run_t){run.first + start, end - start, run.side};
    worker->waiting += cut;
    end = cut ? start : end;
    start = next;
  }
  worker->stack[worker->waiting] = (run_t){run.first, end, run.side};
  worker->waiting += end > 0;
}

// Returns whether the run is now in order. If not, its pieces are staged or stacked.
INLINE bool refine(worker_t *worker, run_t *run, bool may_be_tagged) {
  global item_t *items = items_in(worker, *run);
  word_t low = 0, high = 0;
  if (run->count > NETWORK_MOST || may_be_tagged) {
    find_range(items, run->count, &low, &high);
    if (untagged(low, 0) == untagged(high, 0)) return true;
  }
  if (run->count <= NETWORK_MOST) {
    network_sort(items, worker->stage + worker->staged, run->count);
    worker->staged += run->count;
    return false;
  }
  int bin_bits = min(64 - (int)clz((ulong)run->count - 1) - BIN_SIZE_BITS, MOST_BIN_BITS);
  uint shift = max(64 - (int)clz((ulong)(high - low)) - bin_bits, 0);
  uint bin_count = ((high - low) >> shift) + 1;
  run->side ^= 1;
  deal(items, items_in(worker, *run), run->count, worker->bins, bin_count, low, shift);
  if (shift > 0) stack_bins(worker, *run, bin_count);
  return shift == 0;
}

static void store_items(global const item_t *items, index_t count, index_t i, word_t flip, HOLES) {
  NO_UNROLL for (index_t at = 0; at < count; at += LANES) {
    items_t lanes = read_items(items + at);
    STORE_VALUES(i + at, ITEMS_KEYS(lanes), count - at);
    STORE_PLACES(i + at, ITEMS_PLACES(lanes), count - at);
  }
}

// Sorts the items on side 0, whose results start at element `i`. A bucket of zeros or of NaNs with
// only their signs for tags is in order as it stands, and must not reach a network.
INLINE void sort_bucket(worker_t *worker, index_t count, bool may_be_tagged, index_t i, word_t flip,
                        HOLES) {
  for (run_t run = {0, count, 0};; may_be_tagged = false) {
    bool in_order = refine(worker, &run, may_be_tagged);
    if (in_order || worker->staged >= STAGE_FULL || !worker->waiting) {
      store_items(worker->stage, worker->staged, i, flip, PASS_HOLES);
      i += worker->staged;
      worker->staged = 0;
    }
    if (in_order) {
      store_items(items_in(worker, run), run.count, i, flip, PASS_HOLES);
      i += run.count;
    }
    if (!worker->waiting) return;
    run = worker->stack[--worker->waiting];
  }
}
