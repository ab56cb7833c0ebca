#include "fuse/hole.h"

#include "fuse/evaluate.h"
#include "fuse/plan.h"
#include "fuse/source.h"

// Not inlined, so that the large plan is off the stack while blockers are evaluated.
__attribute__((noinline)) static ca_status try_launch(ca_kernel *kernel, int64_t groups,
                                                      const ca_fused_hole *holes, int hole_count,
                                                      ca_node **blocker) {
  ca_plan plan;
  ca_plan_begin(&plan, kernel);
  for (int h = 0; h < hole_count && !plan.blocker; h++) ca_plan_add(&plan, &holes[h]);
  *blocker = plan.blocker;
  if (plan.blocker) return CA_OK;
  CA_TRY(ca_plan_finish(&plan));
  kernel->write_preamble = ca_render_steps;
  kernel->preamble_recipe = &plan.steps;
  kernel->preamble_size = plan.step_count * sizeof(ca_step);
  ca_status status = ca_kernel_launch(kernel, groups);
  kernel->preamble_recipe = NULL;
  return status;
}

ca_status ca_launch_fused(ca_kernel *kernel, int64_t groups, const ca_fused_hole *holes,
                          int hole_count) {
  int own_arguments = kernel->argument_count;
  for (;;) {
    ca_node *blocker;
    CA_TRY(try_launch(kernel, groups, holes, hole_count, &blocker));
    kernel->argument_count = own_arguments;
    if (!blocker) return CA_OK;
    CA_TRY(ca_evaluate_node(blocker));
  }
}
