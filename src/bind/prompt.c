#include "bind/prompt.h"

#include "bind/arguments.h"
#include "bind/module.h"
#include "template/embedded.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#define PARTS_KEY "clarray.parts"
#define PRINTABLE_KEY "clarray.printable"
#define QUOTED(macro) QUOTED_AS_IS(macro)
#define QUOTED_AS_IS(text) #text

static int lua_sources(lua_State *L) {
  lua_newtable(L);
  for (const ca_template *file = ca_embedded_files; file->name; file++) {
    if (strcmp(strrchr(file->name, '.'), ".lua") != 0) continue;
    lua_pushlstring(L, file->text, file->length);
    lua_setfield(L, -2, file->name);
  }
  return 1;
}

void ca_push_part(lua_State *L, const char *name) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  luaL_getsubtable(L, LUA_REGISTRYINDEX, PARTS_KEY);
  int parts = lua_gettop(L);
  if (lua_getfield(L, parts, name) == LUA_TNIL) {
    const ca_template *file = ca_embedded_find(lua_pushfstring(L, CA_LUA_FOLDER "%s.lua", name));
    if (!file) ca_raise(L, "the library has no part '%s'", name);
    ca_push_lua_support(L);
    ca_run_lua_file(L, file, lua_gettop(L));
    lua_pushvalue(L, -1);
    lua_setfield(L, parts, name);
  }
  lua_replace(L, parts);
  lua_settop(L, parts);
}

static int part(lua_State *L) {
  ca_push_part(L, luaL_checkstring(L, 1));
  return 1;
}

const char *ca_push_hint(lua_State *L, int word, const char *choices) {
  if (lua_type(L, word) != LUA_TSTRING) return lua_pushliteral(L, "");
  word = lua_absindex(L, word);
  ca_push_part(L, "prompt/suggest");
  lua_getfield(L, -1, "choice");
  lua_pushvalue(L, word);
  lua_pushstring(L, choices);
  lua_call(L, 2, 1);
  lua_remove(L, -2);
  return lua_tostring(L, -1);
}

static int show(lua_State *L) {
  ca_push_part(L, "prompt/show");
  lua_pushvalue(L, 1);
  lua_call(L, 1, 1);
  return 1;
}

void ca_make_printable(lua_State *L) {
  static const ca_lua_function metamethods[] = {{"__tostring", show, 0}, {0}};
  if (luaL_getmetatable(L, PRINTABLE_KEY) == LUA_TNIL) {
    lua_pop(L, 1);
    lua_newtable(L);
    ca_register(L, metamethods);
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, PRINTABLE_KEY);
  }
  lua_setmetatable(L, -2);
}

// An untrusted script learns nothing of the host's environment.
static int describe_system(lua_State *L) {
  static const char *const variables[] = {"CLARRAY_DEVICE", "CLARRAY_TUNE", "CLARRAY_CACHE_DIR",
                                          "OCL_ICD_VENDORS", "POCL_CACHE_DIR"};
  bool trusted = !ca_runtime_of(L)->restricted;
  struct utsname system = {0};
  lua_pushliteral(L, "clarray " QUOTED(CA_VERSION) " for " LUA_RELEASE
                                                   ", built with C compiler " __VERSION__);
  if (trusted && uname(&system) == 0)
    lua_pushfstring(L, "%s, on %s %s %s", lua_tostring(L, -1), system.sysname, system.release,
                    system.machine);
  lua_newtable(L);
  for (int v = 0; trusted && v < CA_COUNT(variables); v++) {
    lua_pushstring(L, getenv(variables[v]));
    lua_setfield(L, -2, variables[v]);
  }
  return 2;
}

void ca_add_prompt_support(lua_State *L) {
  static const ca_lua_function functions[] = {{"lua_sources", lua_sources, 0},
                                              {"part", part, 0},
                                              {"system", describe_system, 0},
                                              {"trace", ca_lua_trace, 0},
                                              {0}};
  ca_register(L, functions);
}
