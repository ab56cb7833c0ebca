// Reductions over runs of neighbouring rows.
#ifndef CA_OPS_RUNS_H
#define CA_OPS_RUNS_H

#include "ops/elementwise.h"

// Run r is the rows from bounds[r] to before bounds[r + 1], which are int64 and count from 1.
// `combine` and the result's dtype are as in a scan.
ca_status ca_fold_runs(ca_function combine, const ca_array *values, const ca_array *bounds,
                       ca_array *result);

#endif
