#include "template/fault.h"

#include <stdarg.h>
#include <stdio.h>

bool ca_refuse(ca_fault *fault, size_t offset, const char *format, ...) {
  *fault = (ca_fault){.offset = offset};
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(fault->reason, sizeof fault->reason, format, arguments);
  va_end(arguments);
  return false;
}
