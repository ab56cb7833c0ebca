// Reads an array back a chunk at a time, so that saving it needs little host memory.
#ifndef CA_IO_CHUNKS_H
#define CA_IO_CHUNKS_H

#include "array/array.h"

enum { CA_CHUNK_BYTES = 1 << 22 };

typedef struct ca_chunks {
  ca_array array;
  int64_t capacity, position, end;
  char *bytes; // the current chunk, which the caller may change
  int64_t size;
} ca_chunks;

// Each chunk holds whole rows of `row_length` elements.
ca_status ca_chunks_open(const ca_array *array, int64_t row_length, ca_chunks *chunks);
static inline bool ca_chunks_remain(const ca_chunks *chunks) {
  return chunks->position < chunks->end;
}
ca_status ca_chunks_next(ca_chunks *chunks);
void ca_chunks_close(ca_chunks *chunks);
#define CA_SCOPED_CHUNKS(name) __attribute__((cleanup(ca_chunks_close))) ca_chunks name = {0}

#endif
