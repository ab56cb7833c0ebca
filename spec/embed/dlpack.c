// DLPack tensors in and out.
#include "spec/embed/host.h"

#include <dlpack/dlpack.h>

static void count_deletion(DLManagedTensor *tensor) { count_call(tensor->manager_ctx); }

static DLManagedTensor float_matrix(void *data, DLDeviceType place, int *deletions) {
  static int64_t shape[] = {2, 2};
  DLTensor tensor = {data, {place, 0}, 2, {kDLFloat, 32, 1}, shape, NULL, 0};
  return (DLManagedTensor){tensor, deletions, count_deletion};
}

static void tensors_come_in(lua_State *L, opencl own) {
  float values[] = {1, 2, 3, 4, 5};
  int deletions = 0;
  cl_mem memory = new_buffer(own, CL_MEM_READ_WRITE, values, sizeof values);
  DLManagedTensor on_device = float_matrix(memory, kDLOpenCL, &deletions);
  on_device.dl_tensor.byte_offset = 4;
  OK(L, clarray_from_dlpack(L, &on_device, CLARRAY_READ_ONLY, NULL));
  lua_setglobal(L, "x");
  clReleaseMemObject(memory);
  RUN(L, "same(x, '2 3 4 5') x:free() collectgarbage()");
  CHECK(deletions == 1);

  DLManagedTensor on_host = float_matrix(values + 2, kDLCPU, &deletions);
  on_host.dl_tensor.strides = (int64_t[]){1, -2};
  clarray_loan loan = 0;
  OK(L, clarray_from_dlpack(L, &on_host, CLARRAY_READ_WRITE, &loan));
  lua_setglobal(L, "x");
  RUN(L, "same(x, '3 1 4 2') x[1][2] = 9");
  OK(L, clarray_revoke(L, loan));
  CHECK(deletions == 2 && values[0] == 9);
}

static void bad_tensors_stay_the_callers(lua_State *L) {
  float values[5] = {0};
  int deletions = 0;
  DLManagedTensor good = float_matrix(values, kDLCPU, &deletions), bad;
#define REFUSED_WITH(field, value, text)                                                           \
  bad = good;                                                                                      \
  bad.dl_tensor.field = value;                                                                     \
  REFUSED(L, text, clarray_from_dlpack(L, &bad, CLARRAY_READ_ONLY, NULL))
  REFUSED_WITH(device.device_type, kDLCUDA, "neither kDLCPU nor kDLOpenCL");
  REFUSED_WITH(dtype.bits, 16, "code 2, 16 bits and 1 lanes");
  REFUSED_WITH(dtype.lanes, 4, "4 lanes");
  REFUSED_WITH(byte_offset, 2, "whole number of elements");
  REFUSED_WITH(byte_offset, UINT64_MAX - 3, "further than 2^40");
  REFUSED_WITH(ndim, -1, "from 0 to 8 axes");
  REFUSED_WITH(shape, NULL, "the shape is NULL");
  REFUSED_WITH(data, NULL, "the memory is NULL");
  REFUSED(L, "the tensor is NULL", clarray_from_dlpack(L, NULL, CLARRAY_READ_ONLY, NULL));
  lua_gc(L, LUA_GCCOLLECT);
  CHECK(deletions == 0);
}

static void booleans_make_the_round_trip(lua_State *L) {
  DLManagedTensor *tensor = NULL;
  RUN(L, "return ca.array { true, false, true }");
  REFUSED(L, "not a clarray_place", clarray_to_dlpack(L, -1, 2, &tensor));
  REFUSED(L, "the result is NULL", clarray_to_dlpack(L, -1, CLARRAY_ON_HOST, NULL));
  OK(L, clarray_to_dlpack(L, -1, CLARRAY_ON_HOST, &tensor));
  CHECK(tensor->dl_tensor.dtype.code == 6 && tensor->dl_tensor.dtype.bits == 8);
  *(char *)tensor->dl_tensor.data = 7;
  REFUSED(L, "0 or 1, not 7", clarray_from_dlpack(L, tensor, CLARRAY_READ_WRITE, NULL));
  *(char *)tensor->dl_tensor.data = 1;
  OK(L, clarray_from_dlpack(L, tensor, CLARRAY_READ_WRITE, NULL));
  lua_setglobal(L, "x");
  RUN(L, "assert(x.dtype == 'bool' and x:tobytes() == '\\1\\0\\1')");
}

static void tensors_outlive_the_state(opencl own) {
  lua_State *L = open_state_on(own);
  DLManagedTensor *copy = NULL, *shared = NULL;
  RUN(L, "x = ca.array({ { 1, 2, 3 }, { 4, 5, 6 } }, { dtype = 'int32' }) return x[{{}, {2, 3}}]");
  OK(L, clarray_to_dlpack(L, -1, CLARRAY_ON_HOST, &copy));
  OK(L, clarray_to_dlpack(L, -1, CLARRAY_ON_DEVICE, &shared));
  lua_settop(L, 0);
  RUN(L,
      "x[2][3] = 7 x = nil collectgarbage() ca.array({ 0, 0, 0, 0, 0, 0 }, { dtype = 'int32' })");
  lua_close(L);

  const DLTensor *host = &copy->dl_tensor, *device = &shared->dl_tensor;
  CHECK(host->device.device_type == kDLCPU && host->dtype.code == kDLInt && host->dtype.bits == 32);
  CHECK(host->ndim == 2 && host->shape[1] == 2 && host->strides[0] == 2 && host->byte_offset == 0);
  CHECK(memcmp(host->data, (int32_t[]){2, 3, 5, 6}, 16) == 0);
  CHECK(device->device.device_type == kDLOpenCL && device->strides[0] == 3 &&
        device->byte_offset == 4);
  int32_t values[6];
  read_buffer(own.queue, device->data, values, sizeof values);
  CHECK(memcmp(values, (int32_t[]){1, 2, 3, 4, 5, 7}, sizeof values) == 0);
  copy->deleter(copy);
  shared->deleter(shared);
}

int main(void) {
  opencl own = open_opencl();
  lua_State *L = open_state_on(own);
  tensors_come_in(L, own);
  bad_tensors_stay_the_callers(L);
  booleans_make_the_round_trip(L);
  lua_close(L);
  tensors_outlive_the_state(own);
  close_opencl(own);
}
