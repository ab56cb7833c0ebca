// Merges neighbouring runs of each row. A work-item writes one chunk, and finds its share of the
// two runs by searching. It never reads or writes outside that share, whatever `less` answers.
#include "translate/report.cl"
#define CHUNK ${chunk}
#define PLACES ${places}
typedef ${key} key_t;

typedef struct {
  LUA_OWN(scope) scope;
  global report_t *report;
  global const key_t *keys;
} order_t;

INLINE bool goes_before(order_t *order, key_t first, key_t second) {
  LUA_VALUE in[] = {${first}, ${second}}, out[LUA_MOST_RESULTS];
  int failure = LUA_OWN(run)(&order->scope, in, out);
  if (LUA_RARELY(failure)) report_failure(order->report, failure, 0, order->scope.miss);
  return !failure && out[0].tag > LUA_FALSE;
}

// What is left of the two runs.
typedef struct {
  index_t left, left_end, right, right_end;
} share_t;

// How many of the first `count` elements of the merge come from the left.
INLINE index_t split(order_t *order, share_t share, index_t count) {
  index_t low = count - min(count, share.right_end - share.right);
  index_t high = min(count, share.left_end - share.left);
  while (low < high) {
    index_t middle = low + (high - low) / 2;
    if (goes_before(order, order->keys[share.right + count - 1 - middle],
                    order->keys[share.left + middle]))
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

// Under an inconsistent order, the searches for a chunk's two ends may cross. That is remarked on,
// and the share is then merely one of the right size.
INLINE share_t search_ends(order_t *order, share_t all, index_t first, index_t end) {
  index_t start = split(order, all, first), stop = split(order, all, end);
  if (stop < start || stop - start > end - first) {
    atomic_or(&order->report->remark, 1);
    stop = clamp(stop, start, start + end - first);
  }
  return (share_t){all.left + start, all.left + stop, all.right + first - start,
                   all.right + end - stop};
}

// Slower, but every chunk halves the merge in the same way, so the shares never overlap.
INLINE share_t search_halves(order_t *order, share_t share, index_t first, index_t run) {
  for (index_t width = run; width >= CHUNK; width /= 2) {
    index_t count = min(width, share.left_end - share.left + share.right_end - share.right);
    index_t from_left = split(order, share, count);
    index_t left = share.left + from_left, right = share.right + count - from_left;
    share = first & width ? (share_t){left, share.left_end, right, share.right_end}
                          : (share_t){share.left, left, share.right, right};
  }
  return share;
}

KERNEL merge(global const key_t *restrict keys, global key_t *restrict merged,
             global const long *restrict places, global long *restrict merged_places, index_t items,
             axis_t chunks, index_t length, index_t run, uint careful, LUA_KERNEL_PARAMETERS) {
  LUA_SCOPE(scope);
  index_t row = GROUP_ID * GROUP + LOCAL_ID;
  if (row >= items) return;
  index_t at = axis_peel(&row, chunks) * CHUNK, chunk_end = min(at + CHUNK, length);
  index_t base = row * length;
  order_t order = {scope, report, keys + base};
  while (at < chunk_end) {
    // Find this chunk's share of the pair of runs that `at` lies in.
    index_t pair = at & ~(2 * run - 1), middle = min(pair + run, length);
    index_t pair_end = min(middle + run, length), end = min(pair_end, chunk_end);
    share_t share = {pair, middle, middle, pair_end};
    if (run >= CHUNK)
      share = careful ? search_halves(&order, share, at - pair, run)
                      : search_ends(&order, share, at - pair, end - pair);

    // Merge it, taking from the left on a tie.
    for (; at < end; at++) {
      bool from_right = share.left == share.left_end;
      if (!from_right && share.right < share.right_end)
        from_right = goes_before(&order, order.keys[share.right], order.keys[share.left]);
      index_t from = from_right ? share.right : share.left;
      share.right += from_right;
      share.left += !from_right;
      merged[base + at] = order.keys[from];
      if (PLACES) merged_places[base + at] = run == 1 ? from + 1 : places[base + from];
    }
  }
}
