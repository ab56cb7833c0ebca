// What help, profiles and pictures need from C. lua/types/support.lua describes the functions.
#ifndef CA_BIND_PROMPT_H
#define CA_BIND_PROMPT_H

#include <lua.h>

// These add them to the table on top of the stack.
void ca_add_prompt_support(lua_State *L);
void ca_add_picture_support(lua_State *L);

int ca_lua_trace(lua_State *L);

#endif
