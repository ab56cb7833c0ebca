// Follows the directives of a source, and refuses what is wrong before brackets matter: unclosed
// comments, quotes and conditionals, and unfilled holes.
#ifndef CA_TEMPLATE_PREPROCESS_H
#define CA_TEMPLATE_PREPROCESS_H

#include "template/certain.h"
#include "template/fault.h"

// `certain` starts as {0}, and its tokens point into `spliced`. The caller frees them either way.
bool ca_preprocess(const char *spliced, size_t length, ca_certain *certain, ca_fault *fault);

#endif
