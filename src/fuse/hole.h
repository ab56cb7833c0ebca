// Holes through which a kernel reads and writes arrays, whatever their strides, with the pending
// element-wise work before and after it fused in.
//
// The kernel's last parameter is HOLES. A function that uses a hole takes HOLES too, and is called
// with PASS_HOLES. Positions are row-major in the hole's array. For a hole named `x`:
//
//   x_t x(index_t i)                  load: the lanes from i on. i must be inside the array;
//                                     lanes beyond its end hold anything
//   x(index_t i, x_t v, index_t n)    store or write: the first n lanes, or all if n is larger
//   x_t x(index_t i, in_t v)         through: the array's lanes from i on, given its source's
//   x_t, x_element_t, x_LANES         the lanes' type, an element in memory, the lane count
//   x_KIND                            KIND_BOOLEAN, KIND_INTEGER, KIND_REAL or KIND_COMPLEX
//   x_fn(add)                         that type's function from kernels/element/
#ifndef CA_FUSE_HOLE_H
#define CA_FUSE_HOLE_H

#include "device/kernel.h"
#include "fuse/node.h"

enum {
  CA_ALIGNED = 1, // every i is a multiple of the lane count
  CA_AGAIN = 2,   // recompute a costly pending array that was loaded before, rather than keep it
};

typedef struct ca_fused_hole {
  enum { CA_TYPE_HOLE, CA_LOAD_HOLE, CA_STORE_HOLE, CA_WRITE_HOLE, CA_THROUGH_HOLE } kind;
  const char *name; // must be static
  ca_dtype dtype;
  int lanes, flags; // lanes are 1, 2, 4, 8 or 16
  const ca_array *array;
  const ca_sink *sink;
} ca_fused_hole;

// Only the types and functions.
static inline ca_fused_hole ca_type_hole(const char *name, ca_dtype dtype, int lanes) {
  return (ca_fused_hole){.kind = CA_TYPE_HOLE, .name = name, .dtype = dtype, .lanes = lanes};
}

static inline ca_fused_hole ca_load_hole(const char *name, const ca_array *array, int lanes,
                                         int flags) {
  return (ca_fused_hole){CA_LOAD_HOLE, name, array->dtype, lanes, flags, array, NULL};
}

// Takes an algorithm's result.
static inline ca_fused_hole ca_store_hole(const char *name, const ca_sink *sink, int lanes,
                                          int flags) {
  return (ca_fused_hole){CA_STORE_HOLE, name, sink->source->storage.dtype, lanes, flags,
                         NULL,          sink};
}

// Like a store, into any view that has a buffer and that no hole of this launch loads.
static inline ca_fused_hole ca_write_hole(const char *name, const ca_array *array, int lanes,
                                          int flags) {
  return (ca_fused_hole){CA_WRITE_HOLE, name, array->dtype, lanes, flags, array, NULL};
}

// Computes the sink's root from its source and stores nothing. The sink is from ca_find_source.
static inline ca_fused_hole ca_through_hole(const char *name, const ca_sink *sink, int lanes,
                                            int flags) {
  return (ca_fused_hole){
      CA_THROUGH_HOLE, name, sink->root->storage.dtype, lanes, flags, NULL, sink};
}

// Evaluates whatever cannot be fused, which may launch other kernels, and then launches this one.
ca_status ca_launch_fused(ca_kernel *kernel, int64_t groups, const ca_fused_hole *holes,
                          int hole_count);

#endif
