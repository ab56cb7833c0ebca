#include "device/shared_library.h"

#include <dlfcn.h>
#include <string.h>

static bool look_up(void *library, const char *const *names, char *pointers) {
  for (; *names; names++, pointers += sizeof(void *)) {
    void *function = dlsym(library, *names);
    if (!function) return false;
    memcpy(pointers, &function, sizeof function);
  }
  return true;
}

ca_status ca_shared_library_open(ca_runtime *runtime, const char *package, const char *const *files,
                                 const char *const *names, void *functions) {
  void *library = NULL;
  while (*files && !library) library = dlopen(*files++, RTLD_NOW | RTLD_NODELETE);
  ca_status status = CA_OK;
  if (!library || !look_up(library, names, functions))
    status = CA_FAIL(runtime, CA_BAD_INPUT, "this needs the library %s: %s", package, dlerror());
  if (library) dlclose(library);
  return status;
}
