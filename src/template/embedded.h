// The kernels and Lua modules that the build puts inside the library.
#ifndef CA_TEMPLATE_EMBEDDED_H
#define CA_TEMPLATE_EMBEDDED_H

#include "template/template.h"

// Named by their paths below kernels/ and lua/. An entry with a NULL name ends the list.
extern const ca_template ca_embedded_files[];

const ca_template *ca_embedded_find(const char *name);

#endif
