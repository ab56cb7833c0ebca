// Random draws as leaves of the lazy graph: each element is a function of the generator's state at
// the call, and of its own position.
#ifndef CA_OPS_RANDOM_H
#define CA_OPS_RANDOM_H

#include "ops/elementwise.h"

typedef struct ca_generator {
  uint64_t seed, stream;
  uint64_t block; // the first that no draw has taken
} ca_generator;

typedef enum ca_distribution {
  CA_BITS,
  CA_UNIFORM,
  CA_NORMAL,
  CA_EXPONENTIAL,
} ca_distribution;

enum { CA_MOST_PARAMETERS = 2 };

typedef struct ca_draw {
  ca_distribution distribution;
  ca_dtype dtype;
  ca_shape shape;
  ca_value parameters[CA_MOST_PARAMETERS];
} ca_draw;

// Moves the generator past the draw's blocks, unless it fails.
ca_status ca_random(ca_device *device, ca_generator *generator, const ca_draw *draw,
                    ca_array *result);

#endif
