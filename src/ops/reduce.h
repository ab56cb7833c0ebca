// Reductions over any axes.
#ifndef CA_OPS_REDUCE_H
#define CA_OPS_REDUCE_H

#include "fuse/node.h"

typedef enum ca_reduction {
  CA_SUM,
  CA_PROD,
  CA_MIN,
  CA_MAX,
  CA_ARGMIN,
  CA_ARGMAX,
  CA_ANY,
  CA_ALL,
  CA_COUNT_NONZERO,
  CA_MEAN,
} ca_reduction;

// Bit `a` of `axes` stands for axis `a`. The reduced axes stay, with length 1. Lazy.
// Positions count from 1, row-major over the reduced axes, which must be neighbours.
ca_status ca_reduce(ca_reduction reduction, const ca_array *array, unsigned axes, ca_array *result);

// The dtype in which sums and products of `dtype` are taken.
ca_dtype ca_accumulator_dtype(ca_dtype dtype);

#endif
