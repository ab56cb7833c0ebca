// Matrix products, with the rules of NumPy's matmul.
#ifndef CA_OPS_MATMUL_MATMUL_H
#define CA_OPS_MATMUL_MATMUL_H

#include "fuse/node.h"

typedef enum ca_matmul_engine {
  CA_MATMUL_AUTO,
  CA_MATMUL_NATIVE,
  CA_MATMUL_CLBLAST
} ca_matmul_engine;

// Lazy. Two vectors give an array of no axes.
ca_status ca_matmul(const ca_array *a, const ca_array *b, ca_matmul_engine engine,
                    ca_array *result);

#endif
