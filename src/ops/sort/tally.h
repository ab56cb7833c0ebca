// A long row of few distinct keys on a CPU: it is counted and written anew, and no item moves.
#ifndef CA_OPS_SORT_TALLY_H
#define CA_OPS_SORT_TALLY_H

#include "ops/sort/job.h"

// Leaves the row unwritten, and `*sorted` false, if its keys are many or its places are wanted.
ca_status ca_try_tally_sort(const ca_sort_job *job, int64_t row, bool *sorted);

#endif
