// Calls a function with each position's indices. A group takes a span, and each work-item goes
// through its share row by row, so that what depends only on the row is done once.
#include "translate/report.cl"
#define RANK ${rank}

// A GPU waits less if the loads of several positions are under way at once.
#if ${is_short} && !CPU_SHAPED
#define UNROLL_STEPS _Pragma("unroll 4")
#else
#define UNROLL_STEPS
#endif

KERNEL parallel(index_t size, index_t span, axis_t second, axis_t third, LUA_KERNEL_PARAMETERS) {
  LUA_SCOPE(scope);
  index_t at = GROUP_ID * span + LOCAL_ID, end = min(GROUP_ID * span + span, size);
  while (at < end) {
    index_t indices[3] = {at, 0, 0}, run = end - at, step = 0;
    if (RANK > 2) indices[2] = axis_peel(indices, third);
    if (RANK > 1) indices[1] = axis_peel(indices, second);
    if (RANK > 1) run = min(run, axis_length(RANK == 2 ? second : third) - indices[RANK - 1]);
    UNROLL_STEPS for (index_t turns = (run - 1) / GROUP + 1; turns > 0; turns--, step += GROUP) {
      LUA_VALUE in[RANK], out[LUA_MOST_RESULTS];
      UNROLL for (int a = 0; a < RANK; a++) in[a] =
          LUA(integer)(indices[a] + (a == RANK - 1 ? step : 0) + 1);
      int failure = LUA_OWN(run)(&scope, in, out);
      if (LUA_RARELY(failure)) {
        report_failure(report, failure, at + step, scope.miss);
        return;
      }
    }
    at += step;
  }
}
