// The structure of a kernel's fused code, with no sizes, offsets or values. The bytes of the steps
// are the program's key, and they alone decide its source.
#ifndef CA_FUSE_STEP_H
#define CA_FUSE_STEP_H

#include "fuse/node.h"

typedef enum ca_step_kind {
  // Each of these starts a hole.
  CA_STEP_TYPE,
  CA_STEP_LOAD,
  CA_STEP_THROUGH,
  CA_STEP_STORE,
  // Each of these makes a value. The first four take kernel arguments.
  CA_STEP_READ,
  CA_STEP_CONSTANT,
  CA_STEP_UNIFORM,
  CA_STEP_TABLE,
  CA_STEP_INCOMING,
  CA_STEP_CAST,
  CA_STEP_CALL,
  CA_STEP_MADE_CALL,
  // Each of these ends a hole.
  CA_STEP_RETURN,
  CA_STEP_WRITE,
} ca_step_kind;

// How a read or a write finds its elements; kernels/element/access.cl has the same bits.
enum {
  CA_ACCESS_ALIGNED = 1,    // neighbouring lanes lie at a multiple of their count
  CA_ACCESS_NEIGHBOURS = 2, // the last axis has stride 1
  CA_ACCESS_REPEATS = 4,    // the last axis has stride 0
  CA_ACCESS_ONE_ROW = 8,    // the lanes never cross the end of the last axis
  CA_ACCESS_CYCLES = 16,    // one contiguous row, over and over
};

typedef struct ca_step {
  union {
    const void *subject; // a hole's name, or a call's ca_element_op
    uint64_t content;    // a made op's, since another may later take its address
  };
  uint8_t kind, dtype, op_dtype, lanes;
  uint8_t flags;                    // a hole's, or an access's
  uint8_t count;                    // a call's operands, or an access's axes (0 if it needs none)
  uint8_t inputs[CA_MOST_OPERANDS]; // earlier steps, counted from the hole's first
} ca_step;

_Static_assert(sizeof(ca_step) == 24, "a step is a key, so it has no padding");

enum { CA_MOST_STEPS = 640 };

typedef struct ca_steps {
  ca_step at[CA_MOST_STEPS];
  const ca_element_op *made[CA_MOST_STEPS]; // beside each made call, and no part of the key
} ca_steps;

#endif
