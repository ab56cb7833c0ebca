// The workers that sort buckets on a CPU, each within one core's cache.
#ifndef CA_OPS_SORT_BUCKET_H
#define CA_OPS_SORT_BUCKET_H

#include "ops/sort/job.h"

enum { CA_BUCKET_LANES = 16 };

// Starts a kernel that includes kernels/sort/bucket.cl, with its WORKER_PARAMETERS. The caller
// releases `rooms` after the launch.
ca_status ca_begin_workers(ca_kernel *kernel, const ca_sort_job *job, const char *template,
                           int64_t workers, ca_buffer **rooms);

#endif
