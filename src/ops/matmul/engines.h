// The algorithms behind ca_matmul. Each node has a ca_product as its recipe, and two inputs of its
// own dtype that hold, row-major, either one matrix or one for each product of the batch.
#ifndef CA_OPS_MATMUL_ENGINES_H
#define CA_OPS_MATMUL_ENGINES_H

#include "fuse/node.h"

// `batch` products of {rows, depth} by {depth, columns}.
typedef struct ca_product {
  int64_t batch, rows, depth, columns;
  int64_t a_step, b_step; // elements from one matrix to the next: 0 for an input that has one
} ca_product;

extern const ca_algorithm ca_blocked_product, ca_clblast_product, ca_vector_product;

bool ca_suits_vector_product(const ca_array *a, const ca_array *b, const ca_product *product);

bool ca_suits_tiled_product(const ca_device *device, ca_dtype dtype, const ca_product *product);
// Lazy, and for a product that suits it. It may be a sum over pieces of the depth.
ca_status ca_tiled_product(const ca_array *a, const ca_array *b, const ca_product *product,
                           ca_array *result);

// Says why CLBlast can't take this product, if so.
ca_status ca_clblast_check(ca_device *device, ca_dtype dtype, const ca_product *product);

#endif
