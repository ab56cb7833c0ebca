// The element types, and NumPy 2's rules for mixing them.
#ifndef CA_ARRAY_DTYPE_H
#define CA_ARRAY_DTYPE_H

#include "device/device.h"

typedef enum ca_dtype {
  CA_BOOL,
  CA_INT8,
  CA_INT16,
  CA_INT32,
  CA_INT64,
  CA_UINT8,
  CA_UINT16,
  CA_UINT32,
  CA_UINT64,
  CA_FLOAT32,
  CA_FLOAT64,
  CA_COMPLEX64,
  CA_COMPLEX128,
  CA_DTYPE_COUNT
} ca_dtype;

// Each kind can stand for the ones before it.
typedef enum ca_kind { CA_BOOLEAN, CA_INTEGER, CA_REAL, CA_COMPLEX } ca_kind;

typedef struct ca_dtype_facts {
  const char *name;
  const char *element; // the OpenCL type of an element in memory
  ca_kind kind;
  int size;
  bool is_signed;
} ca_dtype_facts;

extern const ca_dtype_facts ca_dtypes[CA_DTYPE_COUNT];

static inline const char *ca_dtype_name(ca_dtype dtype) { return ca_dtypes[dtype].name; }
static inline int ca_dtype_size(ca_dtype dtype) { return ca_dtypes[dtype].size; }
static inline ca_kind ca_dtype_kind(ca_dtype dtype) { return ca_dtypes[dtype].kind; }

ca_dtype ca_dtype_integer(int size, bool is_signed);
// The type of a complex number's parts; any other type is its own.
ca_dtype ca_dtype_part(ca_dtype dtype);
// The complex type whose parts are `real`.
ca_dtype ca_dtype_complex(ca_dtype real);

// These never choose double precision on a device without it.
ca_dtype ca_dtype_default(const ca_device *device, ca_kind kind);
// The narrowest floating type that holds `dtype`.
ca_dtype ca_dtype_floating(const ca_device *device, ca_dtype dtype);
ca_dtype ca_dtype_promote(const ca_device *device, ca_dtype a, ca_dtype b);
// With a Lua scalar, which widens only an array of a lesser kind.
ca_dtype ca_dtype_promote_scalar(const ca_device *device, ca_dtype array, ca_kind scalar);

ca_status ca_dtype_check(const ca_device *device, ca_dtype dtype);

#endif
