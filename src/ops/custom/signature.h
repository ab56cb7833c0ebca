// Reads a kernel's parameters from its source. Drivers tell them only for some programs, and never
// before a build.
#ifndef CA_OPS_CUSTOM_SIGNATURE_H
#define CA_OPS_CUSTOM_SIGNATURE_H

#include "array/dtype.h"
#include "template/template.h"

enum { CA_MOST_PARAMETERS = 64, CA_NAME_SIZE = 128 };

// With a digit and '_' after it, this stands for a type that an argument will choose.
#define CA_GENERIC_TYPE "clarray_generic_"

typedef struct ca_raw_parameter {
  char name[48], type[48];
  enum { CA_BY_VALUE, CA_GLOBAL_POINTER, CA_LOCAL_POINTER } passing;
  bool is_const;
  ca_dtype dtype; // of each component, or CA_DTYPE_COUNT for a type such as a struct
  int width;      // components, or 0 for such a type
  int generic;    // the digit of a generic type, or -1
} ca_raw_parameter;

typedef struct ca_signature {
  char name[CA_NAME_SIZE];
  int count;
  ca_raw_parameter parameters[CA_MOST_PARAMETERS];
} ca_signature;

// `source` is valid. A NULL name asks for its only kernel.
ca_status ca_read_signature(ca_runtime *runtime, const ca_source *source, const char *name,
                            ca_signature *signature);

#endif
