#include "bind/module.h"

#include "bind/arguments.h"
#include "clarray.h"
#include "device/cxx_clash.h"
#include "template/embedded.h"

#include <string.h>

#define CHUNK_PREFIX "=[clarray] "

const char ca_opened_key = 0;

bool ca_is_library_source(const char *source) {
  return strncmp(source, CHUNK_PREFIX, strlen(CHUNK_PREFIX)) == 0;
}

const char *ca_operator_symbol(const char *name) {
  static const char *const symbols[][2] = {
      {"__add", "+"},   {"__sub", "-"},       {"__mul", "*"},          {"__div", "/"},
      {"__idiv", "//"}, {"__mod", "%"},       {"__pow", "^"},          {"__unm", "-"},
      {"__band", "&"},  {"__bor", "|"},       {"__bxor", "~"},         {"__bnot", "~"},
      {"__shl", "<<"},  {"__shr", ">>"},      {"__lt", "<"},           {"__le", "<="},
      {"__len", "#"},   {"__index", "index"}, {"__newindex", "assign"}};
  for (int s = 0; s < CA_COUNT(symbols); s++)
    if (strcmp(name, symbols[s][0]) == 0) return symbols[s][1];
  return name;
}

// Every array is younger than the binding, so Lua has finalized them all by now.
static int close_binding(lua_State *L) {
  ca_binding *binding = lua_touserdata(L, 1);
  ca_runtime_drop_caches(&binding->runtime);
  ca_storage_free_all(&binding->runtime);
  ca_runtime_close(&binding->runtime);
  binding->closed = true;
  return 0;
}

static ca_binding *new_binding(lua_State *L) {
  ca_binding *binding = lua_newuserdatauv(L, sizeof *binding, 0);
  memset(binding, 0, sizeof *binding);
  lua_newtable(L);
  lua_pushcfunction(L, close_binding);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  luaL_newmetatable(L, CA_ARRAY_KEY);
  binding->array_metatable = lua_topointer(L, -1);
  binding->array_metatable_ref = luaL_ref(L, LUA_REGISTRYINDEX);
  luaL_newmetatable(L, CA_COMPLEX_KEY);
  binding->complex_metatable_ref = luaL_ref(L, LUA_REGISTRYINDEX);
  lua_setfield(L, LUA_REGISTRYINDEX, CA_BINDING_KEY); // last, in case memory runs out above
  return binding;
}

void ca_run_lua_file(lua_State *L, const ca_template *file, int support) {
  const char *chunk = lua_pushfstring(L, CHUNK_PREFIX "%s", file->name + strlen(CA_LUA_FOLDER));
  if (luaL_loadbufferx(L, file->text, file->length, chunk, "t") != LUA_OK) lua_error(L);
  lua_remove(L, -2);
  lua_getfield(L, LUA_REGISTRYINDEX, CA_BINDING_KEY);
  const ca_binding *binding = lua_touserdata(L, -1);
  lua_pop(L, 1);
  lua_rawgeti(L, LUA_REGISTRYINDEX, binding->module_ref);
  lua_pushvalue(L, support);
  lua_call(L, 2, 1);
}

// Files in further folders wait for support.part.
static void run_lua_files(lua_State *L) {
  ca_push_lua_support(L);
  size_t folder = strlen(CA_LUA_FOLDER);
  for (const ca_template *file = ca_embedded_files; file->name; file++) {
    if (strncmp(file->name, CA_LUA_FOLDER, folder) != 0 || strchr(file->name + folder, '/'))
      continue;
    ca_run_lua_file(L, file, lua_gettop(L));
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

static void add_names(lua_State *L, int table, int names) {
  for (lua_pushnil(L); lua_next(L, table);) {
    lua_pushstring(L, ca_operator_symbol(lua_tostring(L, -2)));
    lua_rawset(L, names);
  }
}

// Pushes a table from each public function to its name, for error messages.
static void push_names(lua_State *L, int module) {
  lua_newtable(L);
  int names = lua_gettop(L);
  luaL_getmetatable(L, CA_ARRAY_KEY);
  add_names(L, lua_gettop(L), names);
  luaL_getmetatable(L, CA_GENERATOR_KEY);
  lua_getfield(L, -1, "__index");
  add_names(L, lua_gettop(L), names);
  add_names(L, module, names);
  lua_settop(L, names);
}

int luaopen_clarray(lua_State *L) {
  static void (*const parts[])(lua_State *) = {
      ca_open_devices,     ca_open_templates,   ca_open_files,   ca_open_matmul,
      ca_open_arrays,      ca_open_creation,    ca_open_views,   ca_open_indexing,
      ca_open_elementwise, ca_open_reductions,  ca_open_sorting, ca_open_selecting,
      ca_open_searching,   ca_open_fft,         ca_open_random,  ca_open_kernels,
      ca_open_compiled,    ca_open_suggestions,
  };
  luaL_checkversion(L);
  ca_share_cxx_library();
  lua_getfield(L, LUA_REGISTRYINDEX, CA_BINDING_KEY);
  ca_binding *binding = lua_isnil(L, -1) ? new_binding(L) : lua_touserdata(L, -1);
  if (binding->names_ref) return lua_rawgeti(L, LUA_REGISTRYINDEX, binding->module_ref), 1;
  lua_newtable(L);
  int module = lua_gettop(L);
  lua_pushvalue(L, module);
  binding->module_ref = luaL_ref(L, LUA_REGISTRYINDEX);
  for (int p = 0; p < CA_COUNT(parts); p++) parts[p](L);
  run_lua_files(L);
  push_names(L, module);
  lua_getfield(L, LUA_REGISTRYINDEX, CA_BINDING_KEY);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &ca_opened_key);
  binding->names_ref = luaL_ref(L, LUA_REGISTRYINDEX);
  return 1;
}
