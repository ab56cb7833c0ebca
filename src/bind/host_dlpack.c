// Arrays from and to DLPack tensors.
#include "bind/host.h"

#include "device/loan.h"
#include "fuse/evaluate.h"
#include "fuse/write.h"

#include <dlpack/dlpack.h>
#include <stdlib.h>

// Headers before DLPack 0.8 lack kDLBool.
enum { BOOL_CODE = 6, TENSOR_ALIGNMENT = 256 };

static DLDataType type_of(ca_dtype dtype) {
  static const uint8_t codes[] = {[CA_BOOLEAN] = BOOL_CODE,
                                  [CA_INTEGER] = kDLUInt,
                                  [CA_REAL] = kDLFloat,
                                  [CA_COMPLEX] = kDLComplex};
  ca_kind kind = ca_dtype_kind(dtype);
  uint8_t code = kind == CA_INTEGER && ca_dtypes[dtype].is_signed ? kDLInt : codes[kind];
  return (DLDataType){code, 8 * ca_dtype_size(dtype), 1};
}

static ca_dtype check_type(lua_State *L, DLDataType type) {
  for (ca_dtype dtype = 0; dtype < CA_DTYPE_COUNT; dtype++)
    if (type_of(dtype).code == type.code && type_of(dtype).bits == type.bits && type.lanes == 1)
      return dtype;
  ca_raise(L, "no dtype has DLPack's code %d, %d bits and %d lanes", type.code, type.bits,
           type.lanes);
}

static clarray_layout check_tensor(lua_State *L, const DLTensor *tensor) {
  ca_dtype dtype = check_type(L, tensor->dtype);
  if (tensor->byte_offset % ca_dtype_size(dtype) != 0)
    ca_raise(L, "byte_offset is not a whole number of elements");
  clarray_layout layout = {.dtype = (clarray_dtype)dtype,
                           .ndim = tensor->ndim,
                           .offset = (int64_t)(tensor->byte_offset / ca_dtype_size(dtype)),
                           .strided = tensor->strides};
  if (tensor->ndim > 0) ca_host_check_pointer(L, tensor->shape, "the shape");
  for (int axis = 0; axis < ca_min(tensor->ndim, CA_MOST_AXES); axis++) {
    layout.shape[axis] = tensor->shape[axis];
    if (tensor->strides) layout.strides[axis] = tensor->strides[axis];
  }
  return layout;
}

static ca_loan *lend_tensor(lua_State *L, const DLTensor *tensor, const ca_placement *placement,
                            bool writes) {
  int place = tensor->device.device_type;
  if (place != kDLCPU && place != kDLOpenCL)
    ca_raise(L, "the tensor's device type is %d, neither kDLCPU nor kDLOpenCL", place);
  if (place == kDLCPU || ca_array_size(&placement->view) == 0)
    return ca_host_lend_memory(L, tensor->data, placement, writes);
  return ca_host_lend_buffer(L, tensor->data, placement, writes);
}

static void delete_tensor(void *context) {
  DLManagedTensor *tensor = context;
  if (tensor->deleter) tensor->deleter(tensor);
}

typedef struct importing {
  DLManagedTensor *tensor;
  clarray_access access;
  clarray_loan *number;
} importing;

static int from_dlpack(lua_State *L, void *arguments) {
  const importing *given = arguments;
  ca_host_check_pointer(L, given->tensor, "the tensor");
  bool writes = ca_host_check_writes(L, given->access);
  clarray_layout layout = check_tensor(L, &given->tensor->dl_tensor);
  ca_placement placement = ca_host_check_layout(L, &layout);
  ca_loan *loan = lend_tensor(L, &given->tensor->dl_tensor, &placement, writes);
  loan->release = delete_tensor;
  loan->context = given->tensor;
  if (given->number) *given->number = loan->number;
  return 1;
}

clarray_status clarray_from_dlpack(lua_State *L, DLManagedTensor *tensor, clarray_access access,
                                   clarray_loan *loan) {
  return ca_host_call(L, __func__, from_dlpack, &(importing){tensor, access, loan});
}

// It refers to nothing of the state's, so that it can outlive it.
typedef struct exported {
  DLManagedTensor managed;
  clarray_layout layout;
} exported;

static void delete_exported(DLManagedTensor *managed) {
  if (managed->dl_tensor.device.device_type == kDLOpenCL)
    clReleaseMemObject(managed->dl_tensor.data);
  else
    free(managed->dl_tensor.data);
  free(managed);
}

static ca_status describe_export(const ca_array *view, void *data, DLDevice device,
                                 DLManagedTensor **result) {
  exported *made = malloc(sizeof *made);
  if (!made) return CA_NO_HOST_MEMORY(ca_array_runtime(view));
  made->layout = ca_host_layout_of(view);
  DLTensor tensor = {.data = data,
                     .device = device,
                     .ndim = view->shape.ndim,
                     .dtype = type_of(view->dtype),
                     .shape = made->layout.shape,
                     .strides = made->layout.strides,
                     .byte_offset = view->offset * ca_dtype_size(view->dtype)};
  made->managed = (DLManagedTensor){.dl_tensor = tensor, .deleter = delete_exported};
  *result = &made->managed;
  return CA_OK;
}

static ca_status export_copy(const ca_array *array, DLManagedTensor **result) {
  int64_t size = ca_array_size(array) * ca_dtype_size(array->dtype);
  CA_TRY(ca_buffer_check_size(ca_array_device(array), (double)size));
  void *bytes = aligned_alloc(TENSOR_ALIGNMENT, ca_round_up(ca_max(size, 1), TENSOR_ALIGNMENT));
  if (!bytes) return CA_NO_HOST_MEMORY(ca_array_runtime(array));
  ca_array row_major = ca_view_whole(array->storage, &array->shape);
  ca_status status = ca_download(array, bytes);
  if (status == CA_OK) status = describe_export(&row_major, bytes, (DLDevice){kDLCPU, 0}, result);
  if (status != CA_OK) free(bytes);
  return status;
}

// The consumer may write, and may keep the tensor longer than a loan lasts. So loans and read-only
// views are copied, and lazy readers get the values of now.
static ca_status export_buffer(const ca_array *array, DLManagedTensor **result) {
  CA_SCOPED_ARRAY(copy);
  CA_TRY(ca_evaluate(array));
  if (array->read_only || ca_array_buffer(array)->loan) {
    CA_TRY(ca_copy_as(array, array->dtype, &copy));
    array = &copy;
  }
  ca_device *device = ca_array_device(array);
  CA_TRY(ca_prepare_write(array));
  CA_TRY(ca_device_sync(device));
  ca_buffer *buffer = ca_array_buffer(array);
  DLDevice place = {kDLOpenCL, (int)(device - device->runtime->devices)};
  CA_TRY(describe_export(array, buffer->memory, place, result));
  clRetainMemObject(buffer->memory);
  buffer->exported = true;
  return CA_OK;
}

typedef struct exporting {
  clarray_place place;
  DLManagedTensor **tensor;
} exporting;

static int to_dlpack(lua_State *L, void *arguments) {
  const exporting *given = arguments;
  ca_host_check_pointer(L, given->tensor, "the result");
  if ((unsigned)given->place > CLARRAY_ON_DEVICE)
    ca_raise(L, "%d is not a clarray_place", (int)given->place);
  const ca_array *array = ca_host_array(L);
  CA_CALL(L, (given->place == CLARRAY_ON_HOST ? export_copy : export_buffer)(array, given->tensor));
  return 0;
}

clarray_status clarray_to_dlpack(lua_State *L, int index, clarray_place place,
                                 DLManagedTensor **tensor) {
  return ca_host_call_on(L, index, __func__, to_dlpack, &(exporting){place, tensor});
}
