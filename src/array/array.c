#include "array/array.h"

#include "array/view.h"
#include "device/runtime.h"

#include <stdlib.h>

static void link_reader(ca_input *input, ca_storage *storage) {
  input->array.storage = storage;
  input->link = &storage->readers;
  input->next = storage->readers;
  if (input->next) input->next->link = &input->next;
  storage->readers = input;
  storage->reader_count++;
  storage->references++;
}

static void unlink_reader(ca_input *input) {
  *input->link = input->next;
  if (input->next) input->next->link = input->link;
  input->array.storage->reader_count--;
  input->array.storage->references--;
}

static void unlist_pending(ca_storage *storage) {
  if (!storage->pending_link) return;
  *storage->pending_link = storage->next_pending;
  if (storage->next_pending) storage->next_pending->pending_link = storage->pending_link;
  storage->pending_link = NULL;
}

// Dead storages queue up through next_pending, so freeing a graph needs no recursion.
static void queue_if_dead(ca_storage *storage, ca_storage **dead) {
  if (storage->references > 0) return;
  unlist_pending(storage);
  storage->next_pending = *dead;
  *dead = storage;
}

static void drop_inputs(ca_storage *storage, ca_storage **dead) {
  for (int i = 0; i < storage->input_count; i++) {
    unlink_reader(&storage->inputs[i]);
    queue_if_dead(storage->inputs[i].array.storage, dead);
  }
  storage->input_count = 0;
  ca_counted_release(storage->code);
  storage->code = NULL;
}

static void destroy(ca_storage *storage) {
  *storage->link = storage->next;
  if (storage->next) storage->next->link = storage->link;
  ca_buffer_release(&storage->buffer);
  free(storage);
}

void ca_storage_free_all(ca_runtime *runtime) {
  for (ca_storage *storage = runtime->storages, *next; storage; storage = next) {
    next = storage->next;
    destroy(storage);
  }
  runtime->pending = NULL;
}

static void free_dead(ca_storage *dead) {
  while (dead) {
    ca_storage *storage = dead;
    dead = storage->next_pending;
    drop_inputs(storage, &dead);
    destroy(storage);
  }
}

ca_status ca_storage_new(ca_device *device, ca_dtype dtype, const ca_shape *shape, size_t bytes,
                         ca_array *result) {
  CA_TRY(ca_dtype_check(device, dtype));
  CA_TRY(ca_shape_check(device->runtime, shape, ca_dtype_size(dtype)));
  ca_storage *storage = malloc(bytes);
  if (!storage) return CA_NO_HOST_MEMORY(device->runtime);
  *storage = (ca_storage){.device = device, .dtype = dtype, .size = ca_shape_size(shape)};
  storage->link = &device->runtime->storages;
  storage->next = *storage->link;
  if (storage->next) storage->next->link = &storage->next;
  *storage->link = storage;
  ca_array whole = ca_view_whole(storage, shape);
  ca_array_share(&whole, result);
  return CA_OK;
}

void ca_storage_make_pending(ca_storage *storage, ca_input *inputs) {
  ca_storage **list = &storage->device->runtime->pending;
  storage->inputs = inputs;
  storage->pending_link = list;
  storage->next_pending = *list;
  if (*list) (*list)->pending_link = &storage->next_pending;
  *list = storage;
}

void ca_storage_add_input(ca_storage *storage, const ca_array *array) {
  ca_input *input = &storage->inputs[storage->input_count++];
  input->array = *array;
  input->reader = storage;
  link_reader(input, array->storage);
}

void ca_storage_complete(ca_storage *storage) {
  ca_storage *dead = NULL;
  unlist_pending(storage);
  drop_inputs(storage, &dead);
  free_dead(dead);
}

void ca_storage_move_readers(ca_storage *from, ca_storage *to) {
  while (from->readers) {
    ca_input *input = from->readers;
    unlink_reader(input);
    link_reader(input, to);
  }
}

ca_status ca_array_new(ca_device *device, ca_dtype dtype, const ca_shape *shape, ca_array *result) {
  CA_SCOPED_ARRAY(array);
  CA_TRY(ca_storage_new(device, dtype, shape, sizeof(ca_storage), &array));
  CA_TRY(ca_buffer_new(device, ca_storage_bytes(array.storage), &array.storage->buffer));
  ca_array_share(&array, result);
  return CA_OK;
}

ca_status ca_array_upload(ca_device *device, ca_dtype dtype, const ca_shape *shape,
                          const void *bytes, ca_array *result) {
  CA_SCOPED_ARRAY(array);
  CA_TRY(ca_array_new(device, dtype, shape, &array));
  CA_TRY(ca_buffer_write(ca_array_buffer(&array), 0, ca_storage_bytes(array.storage), bytes));
  ca_array_share(&array, result);
  return CA_OK;
}

ca_status ca_array_transfer(const ca_array *array, ca_device *device, ca_array *result) {
  CA_SCOPED_ARRAY(copy);
  CA_TRY(ca_array_new(device, array->dtype, &array->shape, &copy));
  CA_TRY(ca_buffer_transfer(ca_array_buffer(&copy), ca_array_buffer(array),
                            array->offset * ca_dtype_size(array->dtype),
                            ca_storage_bytes(copy.storage)));
  ca_array_share(&copy, result);
  return CA_OK;
}

static void release_storage(ca_storage *storage) {
  if (!storage) return;
  ca_storage *dead = NULL;
  storage->references--;
  queue_if_dead(storage, &dead);
  free_dead(dead);
}

void ca_array_share(const ca_array *view, ca_array *result) {
  ca_storage *previous = result->storage;
  view->storage->references++;
  *result = *view;
  release_storage(previous);
}

void ca_array_release(ca_array *array) {
  release_storage(array->storage);
  array->storage = NULL;
}
