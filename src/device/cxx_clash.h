// A plug-in that was linked with -static-libstdc++ and loaded first gives the shared C++ library
// the wrong locale facets. Printing a number to a stream then prints nothing, or crashes.
#ifndef CA_DEVICE_CXX_CLASH_H
#define CA_DEVICE_CXX_CLASH_H

#include "device/status.h"

// Fails in that state, with the plug-in's name. `victim` is what is about to use such streams.
ca_status ca_check_cxx_library(ca_runtime *runtime, const char *victim);
// Makes the shared library's symbols global, as in a C++ host. clFFT loads it privately, and a
// later plug-in from GCC 13 would then mix its own code with that library's facets, and crash.
void ca_share_cxx_library(void);

#endif
