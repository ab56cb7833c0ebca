// Shows the translator a Lua function and what it captures, and keeps recent translations.
#include "bind/arguments.h"
#include "bind/compiled.h"

#include <lualib.h>

#define TRANSLATION_KEY "clarray.translation"
#define RECENT_KEY "clarray.translations"
#define MATH_KEY "clarray.math"

// A slot holds the last few translations with its key, since their captures may differ in kind.
enum { SLOTS = 64, WAYS = 4 };

// Replaces a vectorized function with the one that it was made from.
static void unwrap(lua_State *L) {
  if (lua_tocfunction(L, -1) == ca_call_vectorized && lua_getupvalue(L, -1, CA_VECTORIZED_FUNCTION))
    lua_replace(L, -2);
}

void ca_check_compilable(lua_State *L, int index, const char *what) {
  if (!lua_isfunction(L, index))
    ca_raise(L, "%s must be a function, not %s", what, ca_describe(L, index));
  if (lua_iscfunction(L, index) && lua_tocfunction(L, index) != ca_call_vectorized)
    ca_raise(L, "%s is a C function, which has no bytecode: call it from a Lua function", what);
}

// From a library of its own, since a program may have changed the global one.
static void push_math_positions(lua_State *L) {
  if (lua_getfield(L, LUA_REGISTRYINDEX, MATH_KEY) == LUA_TTABLE) return;
  lua_pop(L, 1);
  lua_newtable(L);
  lua_pushcfunction(L, luaopen_math);
  lua_call(L, 0, 1);
  for (int position = 0; ca_math_name(position); position++) {
    if (lua_getfield(L, -1, ca_math_name(position)) == LUA_TNIL) {
      lua_pop(L, 1);
      continue;
    }
    lua_pushinteger(L, position);
    lua_rawset(L, -4);
  }
  lua_pop(L, 1);
  lua_pushvalue(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, MATH_KEY);
}

static ca_found find_c_function(lua_State *L) {
  ca_found found = {CA_FOUND_OTHER, .description = "a C function"};
  push_math_positions(L);
  lua_pushvalue(L, -2);
  if (lua_rawget(L, -2) == LUA_TNUMBER)
    found = (ca_found){CA_FOUND_MATH, .math = (int)lua_tointeger(L, -1)};
  lua_pop(L, 2);
  return found;
}

// lua_dump wants its function on top of the stack when it starts, so the buffer comes later.
typedef struct dump {
  bool started;
  luaL_Buffer buffer;
} dump;

static int add_bytes(lua_State *L, const void *bytes, size_t size, void *state) {
  dump *dump = state;
  if (!dump->started) luaL_buffinit(L, &dump->buffer);
  dump->started = true;
  luaL_addlstring(&dump->buffer, bytes, size);
  return 0;
}

const char *ca_push_bytecode(lua_State *L, size_t *size) {
  dump dump;
  dump.started = false;
  lua_dump(L, add_bytes, &dump, false);
  luaL_pushresult(&dump.buffer);
  return lua_tolstring(L, -1, size);
}

static ca_found find_lua_function(ca_lua_host *host, int capture) {
  lua_State *L = host->L;
  ca_found found = {CA_FOUND_FUNCTION, .identity = lua_topointer(L, -1)};
  found.bytecode.bytes = ca_push_bytecode(L, &found.bytecode.size);
  lua_rawseti(L, host->values, -1 - capture);
  return found;
}

// Describes the value on top of the stack.
static ca_found find(ca_lua_host *host, int capture) {
  lua_State *L = host->L;
  ca_found found = {CA_FOUND_OTHER, .description = "a userdata"};
  switch (lua_type(L, -1)) {
  case LUA_TNIL: return (ca_found){.kind = CA_FOUND_NIL};
  case LUA_TBOOLEAN: return (ca_found){.kind = CA_FOUND_FALSE + lua_toboolean(L, -1)};
  case LUA_TNUMBER:
    return lua_isinteger(L, -1)
               ? (ca_found){CA_FOUND_INTEGER, .number = ca_integer_scalar(lua_tointeger(L, -1))}
               : (ca_found){CA_FOUND_REAL, .number = ca_real_scalar(lua_tonumber(L, -1))};
  case LUA_TTABLE: return (ca_found){CA_FOUND_TABLE, .identity = lua_topointer(L, -1)};
  case LUA_TFUNCTION:
    return lua_iscfunction(L, -1) ? find_c_function(L) : find_lua_function(host, capture);
  case LUA_TSTRING: found.description = "a string"; break;
  case LUA_TTHREAD: found.description = "a coroutine"; break;
  default:
    if (ca_is_array(L, -1))
      found = (ca_found){CA_FOUND_ARRAY, lua_topointer(L, -1), .array = ca_test_array(L, -1)};
  }
  return found;
}

// Takes the value on top of the stack as a capture.
static void keep(ca_lua_host *host, int capture) {
  unwrap(host->L);
  host->host.found[capture] = find(host, capture);
  lua_rawseti(host->L, host->values, capture + 1);
}

static void look(ca_host *base, int capture, const ca_path *path) {
  ca_lua_host *host = (ca_lua_host *)base;
  lua_State *L = host->L;
  lua_rawgeti(L, host->values, path->parent + 1);
  if (path->step == CA_FIELD) lua_getfield(L, -1, path->name);
  if (path->step == CA_ELEMENT) lua_geti(L, -1, path->number);
  if (path->step == CA_LENGTH) lua_len(L, -1);
  if (path->step == CA_UPVALUE && !lua_getupvalue(L, -1, (int)path->number + 1)) lua_pushnil(L);
  keep(host, capture);
  lua_pop(L, 1);
}

typedef struct held {
  ca_translation *translation;
  ca_hash key;
} held;

static int release_held(lua_State *L) {
  held *held = luaL_checkudata(L, 1, TRANSLATION_KEY);
  ca_counted_release((ca_counted *)held->translation);
  held->translation = NULL;
  return 0;
}

static ca_translation *push_new(lua_State *L, const ca_request *request, ca_hash key,
                                ca_host *host) {
  held *made = lua_newuserdatauv(L, sizeof *made, 0);
  *made = (held){.key = key};
  if (luaL_newmetatable(L, TRANSLATION_KEY)) {
    lua_pushcfunction(L, release_held);
    lua_setfield(L, -2, "__gc");
  }
  lua_setmetatable(L, -2);
  if (!(made->translation = ca_translation_new(request))) ca_raise(L, "not enough host memory");
  ca_runtime *runtime = ca_runtime_of(L);
  if (ca_translate(runtime, host, made->translation) != CA_OK) ca_raise(L, "%s", runtime->message);
  return made->translation;
}

static ca_translation *push_translation(lua_State *L, const ca_request *request, ca_host *host) {
  ca_hash key = ca_hash_add((ca_hash){0}, host->found->bytecode.bytes, host->found->bytecode.size);
  key = ca_hash_add(key, request, sizeof *request);
  int first = (int)(key.low % SLOTS) * WAYS + 1;
  luaL_getsubtable(L, LUA_REGISTRYINDEX, RECENT_KEY);
  for (int way = 0; way < WAYS; way++, lua_pop(L, 1)) {
    lua_rawgeti(L, -1, first + way);
    const held *known = lua_touserdata(L, -1);
    if (known && known->translation && ca_hash_equal(known->key, key) &&
        ca_translation_fits(known->translation, host))
      return known->translation;
  }
  ca_translation *translation = push_new(L, request, key, host);
  for (int way = WAYS - 1; way > 0; way--) { // the oldest drops out
    lua_rawgeti(L, -2, first + way - 1);
    lua_rawseti(L, -3, first + way);
  }
  lua_pushvalue(L, -1);
  lua_rawseti(L, -3, first);
  return translation;
}

// A table's metamethod may have freed an array since it was found.
static ca_device *check_arrays(lua_State *L, const ca_translation *translation,
                               const ca_lua_host *host) {
  ca_device *device = NULL;
  for (int c = 0; c < translation->capture_count; c++) {
    if (host->host.found[c].kind != CA_FOUND_ARRAY || !translation->captures[c].is_argument)
      continue;
    lua_rawgeti(L, host->values, c + 1);
    device = ca_array_device(ca_test_array(L, -1));
    lua_pop(L, 1);
  }
  return device;
}

ca_closure ca_push_closure(lua_State *L, int index, ca_request request, ca_device *device,
                           ca_lua_host *host) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  index = lua_absindex(L, index);
  lua_createtable(L, 8, 2);
  host->host.look = look;
  host->L = L;
  host->values = lua_gettop(L);
  lua_pushvalue(L, index);
  keep(host, 0);
  ca_device *assumed = device ? device : ca_current_device(L);
  request.default_real = ca_dtype_default(assumed, CA_REAL);
  ca_translation *translation = push_translation(L, &request, &host->host);
  ca_device *theirs = check_arrays(L, translation, host);
  if (!device && theirs && theirs != assumed)
    return ca_push_closure(L, index, request, theirs, host);
  if (translation->loops) ca_check_trusted(L, "a compiled function with a loop");
  CA_CALL(L, ca_dtype_check(assumed, translation->real));
  return (ca_closure){assumed, translation, host->host.found};
}
