// What help, profiles and pictures need from C. lua/types/support.lua describes the functions.
#ifndef CA_BIND_PROMPT_H
#define CA_BIND_PROMPT_H

#include <lua.h>

// These add them to the table on top of the stack.
void ca_add_prompt_support(lua_State *L);
void ca_add_picture_support(lua_State *L);

// Pushes what lua/clarray/NAME.lua returns. The files in folders there run only now, at their
// first use, which keeps `require` quick.
void ca_push_part(lua_State *L, const char *name);
// Pushes and returns "; did you mean 'axis'?", or "", for the value at `word`.
const char *ca_push_hint(lua_State *L, int word, const char *choices);

// Makes the table on top of the stack print its entries.
void ca_make_printable(lua_State *L);

// Ends an __index whose key, a string, was not found.
int ca_return_missing(lua_State *L, const char *owner);

int ca_lua_trace(lua_State *L);

#endif
