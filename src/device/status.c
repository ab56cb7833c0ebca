#include "device/status.h"

#include "device/runtime.h"

#include <stdarg.h>
#include <stdio.h>

void ca_set_message(ca_runtime *runtime, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(runtime->message, sizeof runtime->message, format, arguments);
  va_end(arguments);
}

static const char *error_name(cl_int code) {
#define NAME(error)                                                                                \
  case error: return #error
  switch (code) {
    NAME(CL_DEVICE_NOT_AVAILABLE);
    NAME(CL_COMPILER_NOT_AVAILABLE);
    NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    NAME(CL_OUT_OF_RESOURCES);
    NAME(CL_OUT_OF_HOST_MEMORY);
    NAME(CL_BUILD_PROGRAM_FAILURE);
    NAME(CL_INVALID_VALUE);
    NAME(CL_INVALID_OPERATION);
    NAME(CL_INVALID_COMMAND_QUEUE);
    NAME(CL_INVALID_MEM_OBJECT);
    NAME(CL_INVALID_BUILD_OPTIONS);
    NAME(CL_INVALID_ARG_INDEX);
    NAME(CL_INVALID_ARG_SIZE);
    NAME(CL_INVALID_KERNEL_ARGS);
    NAME(CL_INVALID_WORK_GROUP_SIZE);
    NAME(CL_INVALID_BUFFER_SIZE);
  default: return "error";
  }
#undef NAME
}

ca_status ca_check_cl(ca_runtime *runtime, int32_t code, const char *action) {
  if (code == CL_SUCCESS) return CA_OK;
  bool full = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY;
  return CA_FAIL(runtime, full ? CA_NO_MEMORY : CA_DEVICE_FAILED, "%s to %s: OpenCL %s (%d)",
                 full ? "not enough memory" : "the device failed", action, error_name(code), code);
}

ca_label ca_bytes_label(double bytes) {
  static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  int unit = 0;
  for (; bytes >= 1024 && unit + 1 < CA_COUNT(units); unit++) bytes /= 1024;
  ca_label label;
  // Tenths are printed as an integer, since %f follows the locale.
  int tenths = bytes < 100 ? (int)(bytes * 10 + 0.5) : 0;
  if (tenths % 10)
    snprintf(label.text, sizeof label.text, "%d.%d %s", tenths / 10, tenths % 10, units[unit]);
  else
    snprintf(label.text, sizeof label.text, "%.0f %s", bytes, units[unit]);
  return label;
}
