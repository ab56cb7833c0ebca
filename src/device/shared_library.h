// Libraries that are opened at first use, so that a host which never calls them needs none.
#ifndef CA_DEVICE_SHARED_LIBRARY_H
#define CA_DEVICE_SHARED_LIBRARY_H

#include "device/status.h"

// Opens the first of `files` that exists, for good, and stores a pointer for each of `names`.
// NULL ends both lists. A missing library gives CA_BAD_INPUT.
ca_status ca_shared_library_open(ca_runtime *runtime, const char *package, const char *const *files,
                                 const char *const *names, void *functions);

#define CA_FUNCTION_POINTER(name) __typeof__(name) *name;
#define CA_FUNCTION_NAME(name) #name,

// Defines `type`, a struct of the functions that LIST(X) names, and open_<type>, which fills one.
// The further arguments are the names that the library's file may have.
#define CA_SHARED_LIBRARY(type, LIST, package, ...)                                                \
  typedef struct type {                                                                            \
    LIST(CA_FUNCTION_POINTER)                                                                      \
  } type;                                                                                          \
  static ca_status open_##type(ca_runtime *runtime, type *functions) {                             \
    static const char *const files[] = {__VA_ARGS__, NULL};                                        \
    static const char *const names[] = {LIST(CA_FUNCTION_NAME) NULL};                              \
    return ca_shared_library_open(runtime, package, files, names, functions);                      \
  }

#endif
