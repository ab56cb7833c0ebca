#include "ops/fft/ahead.h"

enum {
  MOST_DEPTH = 4,
  LEAST_BLOCK_BYTES = 4 << 10, // the holes' own prefetches reach across a smaller block
  MOST_BLOCK_BYTES = 24 << 10, // a larger one's butterflies already wait for the second cache
};

// A stored array that loading this one reads in order, or NULL.
static const ca_array *find_stream(const ca_array *array, int depth) {
  const ca_node *node = ca_pending_node(array);
  if (!ca_view_is_contiguous(array)) return NULL;
  if (!node) return array;
  if (node->algorithm || !ca_view_is_whole(array) || depth == 0) return NULL;
  for (int i = 0; i < node->storage.input_count; i++) {
    const ca_array *input = ca_node_input(node, i);
    const ca_array *found =
        ca_array_size(input) == ca_array_size(array) ? find_stream(input, depth - 1) : NULL;
    if (found) return found;
  }
  return NULL;
}

static void add_rows(ca_kernel *kernel, const ca_storage *storage, int64_t offset, int64_t slab) {
  const ca_buffer *buffer = storage ? storage->buffer : NULL;
  int64_t size = buffer ? ca_dtype_size(storage->dtype) : 0;
  int64_t rows[] = {offset * size, slab * size};
  ca_kernel_buffer_part(kernel, buffer, 0);
  ca_kernel_bytes(kernel, rows, sizeof rows);
}

void ca_fft_add_rows_ahead(ca_kernel *kernel, const ca_fft_pass *pass, int64_t abreast,
                           ca_array *held) {
  int64_t block_bytes = abreast * pass->length * pass->chip.point_bytes;
  bool gains = block_bytes >= LEAST_BLOCK_BYTES && block_bytes <= MOST_BLOCK_BYTES;
  bool loads_whole_rows = pass->load.inner == 1 && pass->load.limit == pass->load.slab;
  const ca_array *source = gains && loads_whole_rows ? find_stream(pass->input, MOST_DEPTH) : NULL;
  if (source) ca_array_share(source, held);
  add_rows(kernel, source ? source->storage : NULL, source ? source->offset : 0, pass->load.slab);
  const ca_storage *target = pass->output ? pass->output->storage : &pass->sink->root->storage;
  add_rows(kernel, gains ? target : NULL, 0, pass->store.slab);
}
