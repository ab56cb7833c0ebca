// clarray: device arrays for Lua 5.4.
//
// A C host opens the module with luaL_requiref(L, "clarray", luaopen_clarray, 0).
#ifndef CLARRAY_H
#define CLARRAY_H

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

__attribute__((visibility("default"))) int luaopen_clarray(struct lua_State *L);

#ifdef __cplusplus
}
#endif

#endif
