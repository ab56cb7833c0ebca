// Checks what a host passes.
#include "bind/host.h"

#include "array/view.h"

#include <string.h>

_Static_assert((int)CLARRAY_COMPLEX128 + 1 == CA_DTYPE_COUNT &&
                   (int)CLARRAY_FLOAT32 == CA_FLOAT32 && (int)CLARRAY_MOST_AXES == CA_MOST_AXES &&
                   (int)CLARRAY_DEVICE_FAILED == CA_DEVICE_FAILED,
               "clarray.h mirrors the core's numbers");

const ca_array *ca_host_array(lua_State *L) {
  const ca_array *array = ca_test_array(L, 1);
  if (!array) ca_raise(L, "expected an array, not %s", ca_describe(L, 1));
  return array;
}

void ca_host_check_pointer(lua_State *L, const void *pointer, const char *what) {
  if (!pointer) ca_raise(L, "%s is NULL", what);
}

ca_dtype ca_host_check_dtype(lua_State *L, clarray_dtype dtype) {
  if ((unsigned)dtype >= CA_DTYPE_COUNT) ca_raise(L, "%d is not a clarray_dtype", (int)dtype);
  return (ca_dtype)dtype;
}

bool ca_host_check_writes(lua_State *L, clarray_access access) {
  if ((unsigned)access > CLARRAY_READ_WRITE) ca_raise(L, "%d is not a clarray_access", (int)access);
  return access == CLARRAY_READ_WRITE;
}

static ca_array check_row_major(lua_State *L, const clarray_layout *layout) {
  ca_host_check_pointer(L, layout, "the layout");
  ca_storage typed = {.dtype = ca_host_check_dtype(L, layout->dtype)};
  if (layout->ndim < 0 || layout->ndim > CA_MOST_AXES)
    ca_raise(L, "an array has from 0 to %d axes, not %d", CA_MOST_AXES, layout->ndim);
  ca_shape shape = {.ndim = layout->ndim};
  for (int axis = 0; axis < shape.ndim; axis++)
    if ((shape.dims[axis] = layout->shape[axis]) < 0) ca_raise(L, "shape[%d] is negative", axis);
  CA_CALL(L, ca_shape_check(ca_runtime_of(L), &shape, ca_dtype_size(typed.dtype)));
  ca_array view = ca_view_whole(&typed, &shape);
  view.storage = NULL;
  return view;
}

static int64_t check_distance(lua_State *L, __int128 elements) {
  if (elements < -CA_MOST_ELEMENTS || elements > CA_MOST_ELEMENTS)
    ca_raise(L, "the offset or a stride reaches further than 2^40 elements");
  return (int64_t)elements;
}

ca_placement ca_host_check_layout(lua_State *L, const clarray_layout *layout) {
  ca_placement placement = {.view = check_row_major(L, layout)};
  ca_array *view = &placement.view;
  if (ca_array_size(view) == 0) return placement;
  placement.first = view->offset = check_distance(L, layout->offset);
  placement.end = placement.first + 1;
  for (int axis = 0; axis < view->shape.ndim; axis++) {
    int64_t steps = view->shape.dims[axis] - 1;
    if (layout->strided && steps > 0) view->strides[axis] = layout->strides[axis];
    int64_t reach = check_distance(L, (__int128)steps * view->strides[axis]);
    *(reach < 0 ? &placement.first : &placement.end) += reach;
    view->read_only |= steps > 0 && reach == 0;
  }
  return placement;
}

void ca_host_check_bounds(lua_State *L, const ca_placement *placement, size_t size) {
  lua_Integer element = ca_dtype_size(placement->view.dtype);
  if (placement->first < 0)
    ca_raise(L, "the layout reaches %I bytes before the memory", -placement->first * element);
  if ((size_t)(placement->end * element) > size)
    ca_raise(L, "the layout needs %I bytes, but the memory has %I", placement->end * element,
             (lua_Integer)size);
}

clarray_layout ca_host_layout_of(const ca_array *array) {
  clarray_layout layout = {.dtype = (clarray_dtype)array->dtype,
                           .ndim = array->shape.ndim,
                           .offset = array->offset,
                           .strided = true};
  memcpy(layout.shape, array->shape.dims, layout.ndim * sizeof(int64_t));
  memcpy(layout.strides, array->strides, layout.ndim * sizeof(int64_t));
  return layout;
}
