// An array is a strided view of a counted storage.
//
// A function with a `result` replaces what that array held only when it succeeds, so a result
// starts as {0} and may be one of the inputs.
#ifndef CA_ARRAY_ARRAY_H
#define CA_ARRAY_ARRAY_H

#include "array/dtype.h"
#include "array/shape.h"

typedef struct ca_storage ca_storage;

typedef struct ca_array {
  ca_storage *storage;
  ca_dtype dtype;
  bool read_only; // its elements repeat, as after a broadcast, or its host says so
  ca_shape shape;
  int64_t strides[CA_MOST_AXES]; // these two count elements
  int64_t offset;
} ca_array;

// An array that a pending storage will read. It is listed among its own storage's readers.
typedef struct ca_input {
  ca_array array;
  ca_storage *reader;
  struct ca_input *next, **link;
} ca_input;

// Heads something that lasts while anything refers to it.
typedef struct ca_counted {
  int64_t references;
  void (*destroy)(struct ca_counted *counted);
} ca_counted;

// Does nothing to NULL.
static inline void ca_counted_release(ca_counted *counted) {
  if (counted && --counted->references == 0) counted->destroy(counted);
}

// What holds for all of a storage's elements until the next write, and spares a check of them.
typedef struct ca_known_indices {
  int64_t length; // they are valid on an axis this long; 0 if nothing is known
  bool distinct;  // they are positive, and no two are equal
} ca_known_indices;

// Heads its own allocation. While it is pending it has inputs in place of contents.
struct ca_storage {
  ca_device *device;
  ca_buffer *buffer;
  ca_dtype dtype;
  int64_t size, references;
  ca_known_indices as_indices;
  ca_input *readers;
  int64_t reader_count;
  ca_input *inputs;
  int input_count;
  ca_counted *code;                         // let go with the inputs
  ca_storage *next_pending, **pending_link; // the runtime's list
  uint64_t walk;                            // the last walk over the graph that came here
  ca_storage *next, **link;                 // the runtime's list of all storages
};

static inline bool ca_storage_is_pending(const ca_storage *storage) {
  return storage->pending_link;
}
static inline int64_t ca_storage_bytes(const ca_storage *storage) {
  return storage->size * ca_dtype_size(storage->dtype);
}

// Makes a storage without contents at the head of `bytes` new bytes, and an array of all of it.
ca_status ca_storage_new(ca_device *device, ca_dtype dtype, const ca_shape *shape, size_t bytes,
                         ca_array *result);
// `inputs` is room inside the storage's allocation, which ca_storage_add_input fills.
void ca_storage_make_pending(ca_storage *storage, ca_input *inputs);
void ca_storage_add_input(ca_storage *storage, const ca_array *array);
// Ends the pending state, and lets go of the inputs.
void ca_storage_complete(ca_storage *storage);
// Makes everything that reads `from` read `to`.
void ca_storage_move_readers(ca_storage *from, ca_storage *to);

// Frees the storages that no finalizer will, since Lua runs none that was set while it closed.
void ca_storage_free_all(ca_runtime *runtime);

static inline ca_device *ca_array_device(const ca_array *array) { return array->storage->device; }
static inline ca_runtime *ca_array_runtime(const ca_array *array) {
  return array->storage->device->runtime;
}
static inline int64_t ca_array_size(const ca_array *array) { return ca_shape_size(&array->shape); }
// Only for an array that is not pending.
static inline ca_buffer *ca_array_buffer(const ca_array *array) { return array->storage->buffer; }

// A contiguous array with arbitrary contents.
ca_status ca_array_new(ca_device *device, ca_dtype dtype, const ca_shape *shape, ca_array *result);
ca_status ca_array_upload(ca_device *device, ca_dtype dtype, const ca_shape *shape,
                          const void *bytes, ca_array *result);
// A copy on another device. The array must be contiguous, and not pending.
ca_status ca_array_transfer(const ca_array *array, ca_device *device, ca_array *result);
// Makes `result` another reference to `view`, which need not be one itself.
void ca_array_share(const ca_array *view, ca_array *result);
// Does nothing to {0}, and leaves no storage behind.
void ca_array_release(ca_array *array);

// Declares an array that is released when it goes out of scope.
#define CA_SCOPED_ARRAY(name) __attribute__((cleanup(ca_array_release))) ca_array name = {0}

#endif
