// Takes the input as the dictionary of a .npy file. What is understood must survive being written.
#include "io/npy_header.h"
#include "device/runtime.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void write_and_read(ca_runtime *runtime, const ca_npy_header *header) {
  char bytes[CA_NPY_WRITTEN_HEADER_BYTES + 1] = {0};
  ca_npy_header again;
  ca_npy_write_header(&(ca_array){.dtype = header->dtype, .shape = header->shape}, bytes);
  assert(ca_npy_parse_header(runtime, bytes + CA_NPY_MAGIC_BYTES + 4, &again) == CA_OK);
  assert(again.dtype == header->dtype && ca_shape_equal(&again.shape, &header->shape));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static ca_runtime runtime;
  ca_npy_header header;
  char *dictionary = strndup((const char *)bytes, size);
  if (ca_npy_parse_header(&runtime, dictionary, &header) == CA_OK) {
    assert(header.element_size > 0 && header.element_size <= ca_dtype_size(header.dtype));
    if (ca_shape_check(&runtime, &header.shape, ca_dtype_size(header.dtype)) == CA_OK)
      write_and_read(&runtime, &header);
  }
  free(dictionary);
  return 0;
}
