// Applies a function to each element at once, and reports where it fails.
#include "translate/report.cl"

KERNEL elements(index_t size, index_t span, LUA_KERNEL_PARAMETERS) {
  LUA_SCOPE(scope);
  index_t first = GROUP_ID * span, end = min(first + span, size);
  for (index_t i = first + LOCAL_ID; i < end; i += GROUP) {
    LUA_VALUE in[] = {${loads} LUA(nil)()}, out[LUA_MOST_RESULTS];
    int failure = LUA_OWN(run)(&scope, in, out);
    if (LUA_RARELY(failure)) {
      report_failure(report, failure, i, scope.miss);
      return;
    }
    ${stores}
  }
}
