// Turns the graphs behind a kernel's holes into steps and arguments, and decides what not to fuse.
#ifndef CA_FUSE_PLAN_H
#define CA_FUSE_PLAN_H

#include "fuse/hole.h"
#include "fuse/step.h"

typedef struct ca_plan {
  ca_kernel *kernel;
  ca_node *blocker; // once set, the plan is void: evaluate this and plan again
  bool overflowed;
  int step_count, node_count;
  ca_steps steps;
  ca_node *nodes[CA_MOST_STEPS];
} ca_plan;

// The holes' arguments go to `kernel`.
void ca_plan_begin(ca_plan *plan, ca_kernel *kernel);
void ca_plan_add(ca_plan *plan, const ca_fused_hole *hole);
// Commits to the plan.
ca_status ca_plan_finish(ca_plan *plan);

// What evaluating an element-wise node would take.
typedef struct ca_survey {
  ca_node *blocker; // to evaluate first
  ca_node *source;  // the algorithm whose store can compute the node
  // The axes after the one along which a transposed input is contiguous hold this many elements.
  int64_t transposed_width;
} ca_survey;

ca_survey ca_plan_survey(ca_node *root);

#endif
