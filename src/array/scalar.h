// Numbers on the host, and their conversion to and from elements.
#ifndef CA_ARRAY_SCALAR_H
#define CA_ARRAY_SCALAR_H

#include "array/dtype.h"

// A number as Lua holds it: of a kind, but of no particular width.
typedef struct ca_scalar {
  ca_kind kind;
  int64_t integer; // booleans and integers
  double re, im;   // reals and complex numbers
} ca_scalar;

// One element of any dtype, as it lies in memory.
typedef union ca_element {
  int8_t i8;
  int16_t i16;
  int32_t i32;
  int64_t i64;
  uint8_t u8;
  uint16_t u16;
  uint32_t u32;
  uint64_t u64;
  float f32[2];
  double f64[2];
} ca_element;

static inline ca_scalar ca_integer_scalar(int64_t value) {
  return (ca_scalar){.kind = CA_INTEGER, .integer = value};
}

static inline ca_scalar ca_real_scalar(double value) {
  return (ca_scalar){.kind = CA_REAL, .re = value};
}

bool ca_integer_fits(int64_t value, ca_dtype dtype);

// Writes one element. Fractions are cut toward zero, and a uint64 takes a Lua integer's 64 bits;
// any other value that the dtype cannot hold is an error.
ca_status ca_scalar_store(ca_runtime *runtime, const ca_scalar *scalar, ca_dtype dtype,
                          void *element);
ca_scalar ca_scalar_load(ca_dtype dtype, const void *element);

#endif
