// The distributions, and the parameters that each accepts.
#ifndef CA_OPS_RANDOM_PARAMETERS_H
#define CA_OPS_RANDOM_PARAMETERS_H

#include "ops/elementwise.h"

typedef enum ca_distribution {
  CA_BITS,
  CA_UNIFORM,
  CA_NORMAL,
  CA_EXPONENTIAL,
  CA_LOGNORMAL,
  CA_GAMMA,
  CA_BETA,
  CA_INTEGERS,
  CA_BERNOULLI,
  CA_POISSON,
  CA_BINOMIAL,
} ca_distribution;

enum { CA_MOST_PARAMETERS = 2 };

typedef enum ca_domain {
  CA_FINITE,
  CA_NOT_NEGATIVE,
  CA_POSITIVE,
  CA_PROBABILITY,
  CA_MEAN_COUNT, // counts near it must fit the dtype, and the precision must resolve them
  CA_TRIALS,     // whole, and exact in the precision
  CA_BOUND,      // any value of the dtype
} ca_domain;

typedef struct ca_parameter {
  const char *name;
  ca_domain domain;
  double fallback; // NaN if there is none
} ca_parameter;

typedef struct ca_distribution_facts {
  const char *options;
  ca_kind kind; // of its values
  int parameter_count;
  ca_parameter parameters[CA_MOST_PARAMETERS];
} ca_distribution_facts;

extern const ca_distribution_facts ca_distributions[];

typedef struct ca_draw {
  ca_distribution distribution;
  ca_dtype dtype;
  ca_dtype precision; // the real type in which it is computed, if it needs one
  ca_shape shape;
  ca_value parameters[CA_MOST_PARAMETERS]; // arrays broadcast to the shape
} ca_draw;

// Names the first parameter that is wrong. Reads back the extremes of those that are arrays.
ca_status ca_draw_check(ca_device *device, const ca_draw *draw);

#endif
