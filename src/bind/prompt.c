#include "bind/prompt.h"

#include "bind/arguments.h"
#include "bind/module.h"
#include "template/embedded.h"

#include <string.h>

#define PARTS_KEY "clarray.parts"

static int lua_sources(lua_State *L) {
  lua_newtable(L);
  for (const ca_template *file = ca_embedded_files; file->name; file++) {
    if (strcmp(strrchr(file->name, '.'), ".lua") != 0) continue;
    lua_pushlstring(L, file->text, file->length);
    lua_setfield(L, -2, file->name);
  }
  return 1;
}

// The files in the folders of lua/clarray/ run at their first use, which keeps `require` quick.
static int part(lua_State *L) {
  const char *name = luaL_checkstring(L, 1);
  luaL_getsubtable(L, LUA_REGISTRYINDEX, PARTS_KEY);
  int parts = lua_gettop(L);
  if (lua_getfield(L, parts, name) != LUA_TNIL) return 1;
  const ca_template *file = ca_embedded_find(lua_pushfstring(L, CA_LUA_FOLDER "%s.lua", name));
  if (!file) ca_raise(L, "the library has no part '%s'", name);
  ca_push_lua_support(L);
  ca_run_lua_file(L, file, lua_gettop(L));
  lua_pushvalue(L, -1);
  lua_setfield(L, parts, name);
  return 1;
}

void ca_add_prompt_support(lua_State *L) {
  static const ca_lua_function functions[] = {
      {"lua_sources", lua_sources, 0}, {"part", part, 0}, {"trace", ca_lua_trace, 0}, {0}};
  ca_register(L, functions);
}
