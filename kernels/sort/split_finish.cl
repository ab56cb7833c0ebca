// Sorts the buckets of a split row. Workers take them in turn, and each has `own_spare` items of
// `spare` to itself, or if that is 0, uses the bucket's place in it.
#include "sort/bucket.cl"
#include "sort/split_layout.cl"

KERNEL split_finish(WORKER_PARAMETERS, global ulong *plan, global item_t *items,
                    global item_t *spare, index_t own_spare, index_t row_start, HOLES) {
  worker_t worker = START_WORKER();
  for (uint bucket; (bucket = atomic_inc((global uint *)&plan[TICKET_AT])) < plan[BUCKETS_AT];) {
    index_t first = plan[STARTS_AT + bucket], count = plan[STARTS_AT + bucket + 1] - first;
    worker.sides[0] = items + first;
    worker.sides[1] = spare + (own_spare ? (size_t)GROUP_ID * own_spare : first);
    sort_bucket(&worker, count, true, row_start + first, flip, PASS_HOLES);
  }
}
