// A plug-in that was linked with -static-libstdc++ and loaded first lends its locale facets to the
// shared C++ library. Streams then print no numbers, which breaks clFFT and some drivers'
// compilers.
#ifndef CA_DEVICE_CXX_CLASH_H
#define CA_DEVICE_CXX_CLASH_H

#include "device/status.h"

// Adds the plug-in's name and the cure to the runtime's message, if the process is in that state.
void ca_explain_cxx_clash(ca_runtime *runtime);

#endif
