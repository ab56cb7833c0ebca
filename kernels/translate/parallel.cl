// Calls a function with each position's indices. A CPU's work-item takes a span, row by row.
#include "translate/report.cl"
#define RANK ${rank}

KERNEL parallel(index_t size, index_t span, axis_t second, axis_t third, LUA_KERNEL_PARAMETERS) {
  LUA_SCOPE(scope);
  index_t at = GROUP_ID * span + LOCAL_ID, end = min(CPU_SHAPED ? at + span : at + 1, size);
  while (at < end) {
    index_t indices[3] = {at, 0, 0}, run = CPU_SHAPED ? end - at : 1;
    if (RANK > 2) indices[2] = axis_peel(indices, third);
    if (RANK > 1) indices[1] = axis_peel(indices, second);
    if (RANK > 1 && CPU_SHAPED)
      run = min(run, axis_length(RANK == 2 ? second : third) - indices[RANK - 1]);
    for (long step = 0; step < (long)run; step++) {
      LUA_VALUE in[RANK], out[LUA_MOST_RESULTS];
      UNROLL for (int a = 0; a < RANK; a++) in[a] =
          LUA(integer)((long)indices[a] + (a == RANK - 1 ? step : 0) + 1);
      int failure = LUA_OWN(run)(&scope, in, out);
      if (LUA_RARELY(failure)) {
        report_failure(report, failure, at + step, scope.miss);
        return;
      }
    }
    if (!CPU_SHAPED) return;
    at += run;
  }
}
