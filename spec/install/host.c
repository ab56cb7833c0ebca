// A C program that embeds Lua and clarray, and runs the Lua code in its argument.
#include <clarray.h>
#include <lauxlib.h>
#include <lualib.h>

int main(int count, char **arguments) {
  if (count != 2) return 2;
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  luaL_requiref(L, "clarray", luaopen_clarray, 0);
  int failed = luaL_dostring(L, arguments[1]);
  if (failed) fprintf(stderr, "%s\n", lua_tostring(L, -1));
  lua_close(L);
  return failed;
}
