#include "filter.h"

#include <clarray.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>
#include <string.h>

enum { DEVICE_BYTES = 256 << 20, LUA_BYTES = 64 << 20, INSTRUCTIONS_A_CALL = 20000000 };

struct filter {
  lua_State *L; // the script's function stays at index 1
  const char *path;
  sound_format format;
  size_t lua_bytes;
  char last_error[512];
};

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
  filter *filter = context;
  size_t others = filter->lua_bytes - (block ? old_size : 0);
  if (size > LUA_BYTES - others) return NULL;
  void *moved = size ? realloc(block, size) : (free(block), NULL);
  if (moved || !size) filter->lua_bytes = others + size;
  return moved;
}

// From now on every instruction raises, so pcall cannot keep a loop going.
static void interrupt(lua_State *L, lua_Debug *frame) {
  (void)frame;
  lua_sethook(L, interrupt, LUA_MASKCOUNT, 1);
  luaL_error(L, "the script ran too long");
}

// An error that repeats for every block is reported once.
static bool report(filter *filter, const char *message) {
  if (strncmp(message, filter->last_error, sizeof filter->last_error - 1) != 0)
    fprintf(stderr, "%s\n", message);
  snprintf(filter->last_error, sizeof filter->last_error, "%s", message);
  return false;
}

static bool succeeded(filter *filter, clarray_status status) {
  return status == CLARRAY_OK || report(filter, clarray_error(filter->L));
}

static bool call(filter *filter, int arguments, int results) {
  lua_State *L = filter->L;
  lua_sethook(L, interrupt, LUA_MASKCOUNT, INSTRUCTIONS_A_CALL);
  bool ok = lua_pcall(L, arguments, results, 0) == LUA_OK;
  lua_sethook(L, NULL, 0, 0);
  return ok || report(filter, lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1)
                                                             : "the script raised an error");
}

static int open_libraries(lua_State *L) {
  luaL_openlibs(L);
  luaL_requiref(L, "clarray", luaopen_clarray, 0);
  lua_setglobal(L, "ca");
  return 0;
}

// No files, no `print` into the sound, and nothing that runs code with the hook off.
static void push_environment(lua_State *L) {
  static const char *const names[] = {"ca",     "math",   "string",   "table",    "assert",
                                      "error",  "ipairs", "next",     "pairs",    "pcall",
                                      "select", "type",   "tonumber", "tostring", NULL};
  lua_newtable(L);
  for (const char *const *name = names; *name; name++) {
    lua_getglobal(L, *name);
    lua_setfield(L, -2, *name);
  }
}

static int run_script(lua_State *L) {
  const filter *filter = lua_touserdata(L, 1);
  if (luaL_loadfilex(L, filter->path, "t") != LUA_OK) return lua_error(L);
  push_environment(L);
  lua_setupvalue(L, -2, 1);
  lua_pushinteger(L, filter->format.rate);
  lua_pushinteger(L, filter->format.channels);
  lua_call(L, 2, 1);
  if (!lua_isfunction(L, -1)) return luaL_error(L, "%s must return a function", filter->path);
  return 1;
}

static bool start(filter *filter, lua_State *previous) {
  lua_State *L = filter->L;
  struct _cl_command_queue *queue; // NOLINT: OpenCL's own name
  lua_pushcfunction(L, open_libraries);
  if (!call(filter, 0, 0) || !succeeded(filter, clarray_restrict(L)) ||
      !succeeded(filter, clarray_set_quota(L, DEVICE_BYTES)))
    return false;
  // A new context would take a GPU half a second.
  if (previous && clarray_get_queue(previous, &queue) == CLARRAY_OK &&
      !succeeded(filter, clarray_adopt(L, queue)))
    return false;
  lua_pushcfunction(L, run_script);
  lua_pushlightuserdata(L, filter);
  return call(filter, 1, 1);
}

filter *filter_load(const char *path, sound_format format, const filter *previous) {
  filter *made = malloc(sizeof *made);
  if (!made) return NULL;
  *made = (filter){.path = path, .format = format};
  made->L = lua_newstate(allocate, made);
  if (made->L && start(made, previous ? previous->L : NULL)) return made;
  filter_close(made);
  return NULL;
}

void filter_apply(filter *filter, float *samples, int frames) {
  lua_State *L = filter->L;
  clarray_layout block = {CLARRAY_FLOAT32, .ndim = 2, .shape = {frames, filter->format.channels}};
  size_t size = sizeof *samples * frames * filter->format.channels;
  lua_pushvalue(L, 1);
  if (succeeded(filter, clarray_push(L, samples, size, &block)) && call(filter, 1, 1))
    succeeded(filter, clarray_read(L, -1, CLARRAY_FLOAT32, samples, size));
  lua_settop(L, 1);
}

void filter_close(filter *filter) {
  if (filter && filter->L) lua_close(filter->L);
  free(filter);
}
