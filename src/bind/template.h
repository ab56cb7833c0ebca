// A template's parameters, from Lua.
#ifndef CA_BIND_TEMPLATE_H
#define CA_BIND_TEMPLATE_H

#include "bind/bind.h"
#include "template/template.h"

// Pushes a table of each parameter's text, for the table or nil at `index`.
void ca_push_parameter_texts(lua_State *L, int index);
// Pushes and returns the holes for such a table, into which they point.
const ca_hole *ca_push_holes(lua_State *L, int texts, size_t *count);

#endif
