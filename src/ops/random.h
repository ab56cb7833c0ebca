// Random draws as leaves of the lazy graph: each element is a function of the generator's state at
// the call, and of its own position.
#ifndef CA_OPS_RANDOM_H
#define CA_OPS_RANDOM_H

#include "ops/random_parameters.h"

typedef struct ca_generator {
  uint64_t seed, stream;
  uint64_t block; // the first that no draw has taken
} ca_generator;

// Both move the generator past the blocks that they take, unless they fail.
ca_status ca_random(ca_device *device, ca_generator *generator, const ca_draw *draw,
                    ca_array *result);
// The start of a permutation of 1 to `size`, which should be some thousands or more: the
// permutation is keyed, and evens out only on a large grid.
ca_status ca_random_permutation(ca_device *device, ca_generator *generator, int64_t size,
                                const ca_shape *shape, ca_array *result);

#endif
