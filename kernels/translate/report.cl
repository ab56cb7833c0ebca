// Starts a kernel of its own around a translated function.
#define LUA_RESTRICT ${restrict}
${code}

// As in src/translate/launch.h.
typedef struct {
  int failure, remark;
  long position, index;
} report_t;

#define LUA_KERNEL_PARAMETERS global report_t *report LUA_PARAMETERS, HOLES

// The first work-item to fail is the one that is heard.
INLINE void report_failure(global report_t *report, int failure, index_t position, long miss) {
  if (atomic_cmpxchg(&report->failure, 0, failure) != 0) return;
  report->position = position;
  report->index = miss;
}
