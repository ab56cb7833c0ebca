// Runs exactly the work-items that a user asks for, which OpenCL 1.2 does only in whole groups.
#ifndef CA_OPS_CUSTOM_GRID_H
#define CA_OPS_CUSTOM_GRID_H

#include "ops/custom/raw.h"

// Checks the call's group against the kernel and the device, or chooses one.
ca_status ca_grid_group(const ca_raw_kernel *kernel, const ca_raw_call *call, cl_kernel compiled,
                        ca_shape *group);
ca_status ca_grid_launch(const ca_raw_kernel *kernel, const ca_raw_call *call, cl_kernel compiled,
                         const ca_shape *group);

#endif
