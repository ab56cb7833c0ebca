// What indexing shares with the functions that select.
#ifndef CA_BIND_SELECTING_H
#define CA_BIND_SELECTING_H

#include "bind/bind.h"
#include "ops/gather.h"

// Pushes the selected elements, as a Lua value if they have no axes, and returns 1.
int ca_return_gathered(lua_State *L, const ca_selection *selection);

#endif
