#include "device/cxx_clash.h"

#include <dlfcn.h>

#define CXX_LIBRARY "libstdc++.so.6"
// std::num_put<char>, as the linker spells it.
#define NUM_PUT "St7num_putIcSt19ostreambuf_iteratorIcSt11char_traitsIcEEE"

// Whether the classic locale's facet for numbers has that class's type information.
static bool prints_numbers(void *library) {
  const void *(*classic)(void) = dlsym(library, "_ZNSt6locale7classicEv");
  bool (*has_facet)(const void *) = dlsym(library, "_ZSt9has_facetI" NUM_PUT "EbRKSt6locale");
  void ***(*use_facet)(const void *) = dlsym(library, "_ZSt9use_facetI" NUM_PUT "ERKT_RKSt6locale");
  void **virtual_table = dlsym(library, "_ZTV" NUM_PUT);
  if (!classic || !has_facet || !use_facet || !virtual_table) return true;
  return has_facet(classic()) && (*use_facet(classic()))[-1] == virtual_table[1];
}

ca_status ca_check_cxx_library(ca_runtime *runtime, const char *victim) {
  void *library = dlopen(CXX_LIBRARY, RTLD_LAZY | RTLD_NOLOAD);
  if (!library) return CA_OK;
  Dl_info owner;
  bool clashes = dladdr(dlsym(library, "_ZN" NUM_PUT "2idE"), &owner) && !prints_numbers(library);
  dlclose(library);
  if (!clashes) return CA_OK;
  return CA_FAIL(runtime, CA_DEVICE_FAILED,
                 "%s holds a C++ library of its own, which breaks %s: load clarray before it, or "
                 "link it with -Wl,--exclude-libs,ALL",
                 owner.dli_fname, victim);
}

void ca_share_cxx_library(void) {
  void *library = dlopen(CXX_LIBRARY, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
  if (library) dlclose(library);
}
