#include "fuse/evaluate.h"

#include "device/runtime.h"
#include "fuse/map.h"
#include "fuse/plan.h"

#include <stdlib.h>

static ca_status compute(ca_node *node, const ca_survey *survey) {
  if (node->storage.size == 0) return CA_OK;
  ca_sink sink = {survey->source, node};
  if (sink.source) return sink.source->algorithm->run(sink.source, &sink);
  ca_shape shape = ca_vector_shape(node->storage.size);
  ca_array whole = ca_view_whole(&node->storage, &shape);
  return ca_map(&whole, &whole, survey->transposed_width);
}

ca_status ca_evaluate_node(ca_node *node) {
  ca_storage *storage = &node->storage;
  ca_survey survey = {.source = node};
  if (!node->algorithm && storage->size > 0)
    while ((survey = ca_plan_survey(node)).blocker) CA_TRY(ca_evaluate_node(survey.blocker));
  CA_TRY(ca_buffer_new(storage->device, ca_storage_bytes(storage), &storage->buffer));
  ca_status status = compute(node, &survey);
  if (status == CA_OK)
    ca_storage_complete(storage);
  else
    ca_buffer_release(&storage->buffer);
  return status;
}

ca_status ca_evaluate(const ca_array *array) {
  ca_node *node = ca_pending_node(array);
  return node ? ca_evaluate_node(node) : CA_OK;
}

ca_status ca_find_source(const ca_array *array, ca_sink *sink) {
  ca_node *root = ca_pending_node(array);
  *sink = (ca_sink){0};
  if (!root || !ca_view_is_whole(array) || root->fused_at || root->storage.reader_count > 1)
    return CA_OK;
  ca_survey survey = {.source = root};
  if (!root->algorithm)
    while ((survey = ca_plan_survey(root)).blocker) CA_TRY(ca_evaluate_node(survey.blocker));
  *sink = (ca_sink){survey.source, root};
  return CA_OK;
}

ca_status ca_evaluate_whole(const ca_array *array, ca_array *result) {
  CA_SCOPED_ARRAY(whole);
  CA_TRY(ca_whole(array, &whole));
  CA_TRY(ca_evaluate(&whole));
  if (ca_array_buffer(&whole)->loan) {
    CA_TRY(ca_copy_as(&whole, whole.dtype, &whole));
    CA_TRY(ca_evaluate(&whole));
  }
  ca_array_share(&whole, result);
  return CA_OK;
}

ca_status ca_evaluate_contiguous(const ca_array *array, ca_array *result) {
  if (!ca_view_is_contiguous(array)) return ca_evaluate_whole(array, result);
  CA_TRY(ca_evaluate(array));
  ca_array_share(array, result);
  return CA_OK;
}

ca_status ca_download(const ca_array *array, void *bytes) {
  CA_SCOPED_ARRAY(ready);
  if (ca_array_size(array) == 0) return CA_OK;
  CA_TRY(ca_evaluate_contiguous(array, &ready));
  int64_t size = ca_dtype_size(array->dtype);
  return ca_buffer_read(ca_array_buffer(&ready), ready.offset * size, ca_array_size(array) * size,
                        bytes);
}

static bool is_held(const ca_storage *storage) {
  return storage->references > storage->reader_count;
}

static int64_t bytes_kept_alive(const ca_storage *reader, uint64_t stamp) {
  int64_t bytes = 0;
  for (int i = 0; i < reader->input_count; i++) {
    ca_storage *input = reader->inputs[i].array.storage;
    if (input->walk == stamp || is_held(input)) continue;
    input->walk = stamp;
    bytes +=
        ca_storage_is_pending(input) ? bytes_kept_alive(input, stamp) : ca_storage_bytes(input);
  }
  return bytes;
}

void ca_settle(ca_runtime *runtime) {
  // Evaluation edits the runtime's list, so the candidates are copied out of it first.
  size_t count = 0;
  for (const ca_storage *storage = runtime->pending; storage; storage = storage->next_pending)
    count += is_held(storage);
  ca_storage **held = count ? calloc(count, sizeof(ca_storage *)) : NULL;
  if (!held) return;
  size_t listed = 0;
  for (ca_storage *storage = runtime->pending; storage; storage = storage->next_pending)
    if (is_held(storage)) held[listed++] = storage;
  while (listed-- > 0) // oldest first
    if (bytes_kept_alive(held[listed], ++runtime->clock) > ca_storage_bytes(held[listed]))
      (void)ca_evaluate_node((ca_node *)held[listed]); // a failure shows when the array is read
  free(held);
}
