#include "io/chunks.h"

#include "fuse/evaluate.h"

#include <stdlib.h>

ca_status ca_chunks_open(const ca_array *array, int64_t row_length, ca_chunks *chunks) {
  int64_t element = ca_dtype_size(array->dtype), size = ca_array_size(array) * element;
  if (size == 0) return CA_OK;
  ca_array_share(array, &chunks->array);
  if (!ca_view_is_contiguous(array)) CA_TRY(ca_whole(array, &chunks->array));
  CA_TRY(ca_evaluate(&chunks->array));
  chunks->position = chunks->array.offset * element;
  chunks->end = chunks->position + size;
  chunks->capacity = ca_min(size, ca_round_up(CA_CHUNK_BYTES, row_length * element));
  chunks->bytes = malloc(chunks->capacity);
  return chunks->bytes ? CA_OK : CA_NO_HOST_MEMORY(ca_array_runtime(array));
}

ca_status ca_chunks_next(ca_chunks *chunks) {
  int64_t first = chunks->position;
  chunks->size = ca_min(chunks->capacity, chunks->end - first);
  chunks->position += chunks->size;
  return ca_buffer_read(ca_array_buffer(&chunks->array), first, chunks->size, chunks->bytes);
}

void ca_chunks_close(ca_chunks *chunks) {
  ca_array_release(&chunks->array);
  free(chunks->bytes);
  *chunks = (ca_chunks){0};
}
