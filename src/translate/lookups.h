// Tells from a function's bytecode what becomes of a field that it looks up.
#ifndef CA_TRANSLATE_LOOKUPS_H
#define CA_TRANSLATE_LOOKUPS_H

#include <stdbool.h>
#include <stddef.h>

// Whether `line` looks up `name`, and each time goes on to call it, index it or compute with it:
// whether nil would make Lua raise an error. False when in doubt.
bool ca_line_needs_field(const char *bytecode, size_t size, int line, const char *name);

#endif
