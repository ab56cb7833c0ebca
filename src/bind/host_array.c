// A host pushes arrays, reads them, and reaches their buffers.
#include "bind/host.h"

#include "fuse/evaluate.h"
#include "fuse/write.h"

typedef struct pushing {
  const char *bytes;
  size_t size;
  const clarray_layout *layout;
} pushing;

// Uploads all that the layout spans, from which the device picks the elements.
static ca_status upload(ca_device *device, const char *bytes, const ca_placement *placement,
                        ca_array *result) {
  CA_SCOPED_ARRAY(span);
  ca_array view = placement->view;
  ca_dtype dtype = view.dtype;
  if (dtype == CA_BOOL) view.dtype = CA_UINT8; // booleans must be 0 or 1, whatever the bytes
  ca_shape shape = ca_vector_shape(placement->end - placement->first);
  const char *first = bytes ? bytes + placement->first * ca_dtype_size(dtype) : NULL;
  CA_TRY(ca_array_upload(device, view.dtype, &shape, first, &span));
  view.storage = span.storage;
  view.offset -= placement->first;
  return dtype == CA_BOOL ? ca_copy_as(&view, dtype, result) : ca_whole(&view, result);
}

static int push(lua_State *L, void *arguments) {
  const pushing *given = arguments;
  ca_placement placement = ca_host_check_layout(L, given->layout);
  ca_host_check_bounds(L, &placement, given->size);
  if (placement.end > 0) ca_host_check_pointer(L, given->bytes, "the memory");
  ca_device *device = ca_current_device(L);
  ca_array *result = ca_push_array(L);
  CA_CALL(L, upload(device, given->bytes, &placement, result));
  return 1;
}

clarray_status clarray_push(lua_State *L, const void *bytes, size_t size,
                            const clarray_layout *layout) {
  return ca_host_call(L, __func__, push, &(pushing){bytes, size, layout});
}

static int describe(lua_State *L, void *arguments) {
  clarray_layout *layout = arguments;
  ca_host_check_pointer(L, layout, "the layout");
  const ca_array *array = ca_host_array(L);
  ca_array row_major = ca_view_whole(array->storage, &array->shape);
  *layout = ca_host_layout_of(&row_major);
  layout->strided = false;
  return 0;
}

clarray_status clarray_describe(lua_State *L, int index, clarray_layout *layout) {
  return ca_host_call_on(L, index, __func__, describe, layout);
}

typedef struct reading {
  clarray_dtype dtype;
  void *bytes;
  size_t size;
} reading;

static ca_status download_as(const ca_array *array, ca_dtype dtype, void *bytes) {
  CA_SCOPED_ARRAY(cast);
  CA_TRY(ca_cast(array, dtype, &cast));
  return ca_download(&cast, bytes);
}

static int read_back(lua_State *L, void *arguments) {
  const reading *given = arguments;
  const ca_array *array = ca_host_array(L);
  ca_dtype dtype = ca_host_check_dtype(L, given->dtype);
  if (ca_dtype_kind(array->dtype) == CA_COMPLEX && ca_dtype_kind(dtype) != CA_COMPLEX)
    ca_raise(L, "complex values do not fit in %s", ca_dtype_name(dtype));
  lua_Integer needed = ca_array_size(array) * ca_dtype_size(dtype);
  if ((size_t)needed != given->size)
    ca_raise(L, "shape %s takes %I bytes as %s, but the memory has %I",
             ca_shape_label(&array->shape).text, needed, ca_dtype_name(dtype),
             (lua_Integer)given->size);
  if (needed > 0) ca_host_check_pointer(L, given->bytes, "the memory");
  CA_CALL(L, download_as(array, dtype, given->bytes));
  return 0;
}

clarray_status clarray_read(lua_State *L, int index, clarray_dtype dtype, void *bytes,
                            size_t size) {
  return ca_host_call_on(L, index, __func__, read_back, &(reading){dtype, bytes, size});
}

typedef struct showing {
  clarray_access access;
  clarray_buffer *buffer;
} showing;

static int get_buffer(lua_State *L, void *arguments) {
  const showing *given = arguments;
  ca_host_check_pointer(L, given->buffer, "the result");
  bool writes = ca_host_check_writes(L, given->access);
  const ca_array *array = ca_host_array(L);
  CA_CALL(L, writes ? ca_prepare_write(array) : ca_evaluate(array));
  ca_host_array(L); // collecting garbage ran finalizers, which may have taken the array away
  *given->buffer = (clarray_buffer){ca_array_buffer(array)->memory, ca_array_device(array)->queue,
                                    ca_host_layout_of(array)};
  return 0;
}

clarray_status clarray_get_buffer(lua_State *L, int index, clarray_access access,
                                  clarray_buffer *buffer) {
  return ca_host_call_on(L, index, __func__, get_buffer, &(showing){access, buffer});
}
