#include "device/cxx_clash.h"

#include "device/runtime.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

// std::num_put<char>::id is one for the whole process, and std::cout belongs to each library.
#define FACET "_ZNSt7num_putIcSt19ostreambuf_iteratorIcSt11char_traitsIcEEE2idE"
#define OWN "_ZSt4cout"

void ca_explain_cxx_clash(ca_runtime *runtime) {
  void *library = dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD);
  if (!library) return;
  Dl_info facet, own;
  size_t length = strlen(runtime->message);
  if (dladdr(dlsym(library, FACET), &facet) && dladdr(dlsym(library, OWN), &own) &&
      facet.dli_fbase != own.dli_fbase)
    snprintf(runtime->message + length, sizeof runtime->message - length,
             "\n%s holds a C++ library of its own, which may have broken the compiler's: load "
             "clarray before it, or link it with -Wl,--exclude-libs,ALL",
             facet.dli_fname);
  dlclose(library);
}
