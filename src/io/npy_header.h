// The header of a .npy file: a Python dictionary with the dtype, the order and the shape.
#ifndef CA_IO_NPY_HEADER_H
#define CA_IO_NPY_HEADER_H

#include "array/array.h"

// The magic string, two bytes of version, and two or four of length come before the dictionary.
#define CA_NPY_MAGIC "\x93NUMPY"
enum { CA_NPY_MAGIC_BYTES = 6, CA_NPY_WRITTEN_HEADER_BYTES = 256 };

typedef struct ca_npy_header {
  ca_dtype dtype;   // float32 stands for float16 too
  int element_size; // in the file
  bool is_big_endian, is_fortran_order;
  ca_shape shape;
} ca_npy_header;

ca_status ca_npy_parse_header(ca_runtime *runtime, const char *dictionary, ca_npy_header *header);
// Writes all that comes before the elements, and returns its length.
int ca_npy_write_header(const ca_array *array, char bytes[CA_NPY_WRITTEN_HEADER_BYTES]);

#endif
