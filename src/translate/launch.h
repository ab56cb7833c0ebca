// Launches a kernel around a translated function, and reports what failed inside it.
#ifndef CA_TRANSLATE_LAUNCH_H
#define CA_TRANSLATE_LAUNCH_H

#include "fuse/hole.h"
#include "translate/translation.h"

// A translation, with what its captures are for this call.
typedef struct ca_closure {
  ca_device *device;
  ca_translation *translation;
  const ca_found *found;
} ca_closure;

// Gives the captured arrays buffers, and those that it writes ones that nothing pending reads.
ca_status ca_closure_prepare(const ca_closure *closure);
// A captured number, as the kernel takes it.
ca_operand ca_closure_number(const ca_closure *closure, int capture);

// What kernels/translate/report.cl writes.
typedef struct ca_report {
  int32_t failure, remark;
  int64_t position, index;
} ca_report;

// Fills the template's ${code} and ${restrict}, and adds the arguments for LUA_KERNEL_PARAMETERS.
// Nothing behind `holes` may be pending.
ca_status ca_closure_launch(const ca_closure *closure, ca_kernel *kernel, int64_t groups,
                            const ca_fused_hole *holes, int hole_count);
// Waits for the launches so far. `shape`, which may be NULL, tells where a failure happened.
ca_status ca_closure_check(const ca_closure *closure, const ca_shape *shape, ca_report *report);

#endif
