// NumPy's .npy and .npz files.
#include "bind/file.h"
#include "bind/prompt.h"
#include "io/npy.h"
#include "io/npz.h"

#include <stdlib.h>
#include <string.h>

static int load_npy(lua_State *L, const char *path) {
  return ca_return_loaded(L, path, ca_npy_load);
}

static int save_npy(lua_State *L, const char *path, const char *extension) {
  ca_check_no_save_options(L, extension);
  const ca_array *array = ca_check_array(L, CA_SAVED);
  CA_FILE_CALL(L, ca_npy_save(path, array));
  return ca_return_saved(L);
}

static int close_archive(lua_State *L) {
  ca_npz_close(lua_touserdata(L, 1));
  return 0;
}

static ca_status reopen(ca_runtime *runtime, const char *path, ca_npz **archive) {
  ca_npz_close(archive);
  return ca_npz_open(runtime, path, archive);
}

// Pushes a table from the name of each array to its position in the archive.
static void push_directory(lua_State *L, const ca_npz *archive) {
  lua_newtable(L);
  for (int64_t member = 0; member < ca_npz_count(archive); member++) {
    size_t length;
    const char *name = ca_npz_name(archive, member, &length);
    if (!name) continue;
    lua_pushlstring(L, name, length);
    lua_pushinteger(L, member);
    lua_rawset(L, -3);
  }
}

// Replaces the directory on top of the stack with the part that the option `names` lists. Returns
// the first name that is not there, if any.
static const char *keep_listed(lua_State *L) {
  int directory = lua_gettop(L), names = directory + 1, kept = directory + 2;
  if (!ca_push_option(L, CA_LOAD_OPTIONS, "names")) return NULL;
  if (!lua_istable(L, names)) ca_raise(L, "names must be a list, not %s", ca_describe(L, names));
  ca_check_list(L, names, "names");
  lua_newtable(L);
  for (int n = 1; lua_rawgeti(L, names, n) != LUA_TNIL; n++) {
    const char *name = ca_check_string(L, -1, "each name");
    lua_pushvalue(L, -1);
    if (lua_rawget(L, directory) == LUA_TNIL) return name;
    lua_rawset(L, kept);
  }
  lua_copy(L, kept, directory);
  lua_settop(L, directory);
  return NULL;
}

static int load_npz(lua_State *L, const char *path) {
  ca_check_options(L, CA_LOAD_OPTIONS, "names");
  ca_device *device = ca_current_device(L);
  ca_npz **archive = ca_push_closable(L, sizeof *archive, close_archive);
  CA_FILE_CALL(L, reopen(device->runtime, path, archive));
  push_directory(L, *archive);
  int arrays = lua_gettop(L);
  const char *missing = keep_listed(L);
  if (missing)
    return ca_return_file_failure(L, lua_pushfstring(L, "no array is named '%s'", missing));
  ca_make_printable(L);
  for (lua_pushnil(L); lua_next(L, arrays);) {
    int64_t member = lua_tointeger(L, -1);
    lua_copy(L, -2, -1);
    ca_array *array = ca_push_array(L);
    CA_FILE_CALL(L, ca_npz_read(*archive, member, device, array));
    lua_rawset(L, arrays);
  }
  return 1;
}

// Pushes a table from names to arrays, and counts them. A list's are arr_0, arr_1..., as in NumPy.
static int push_named_arrays(lua_State *L) {
  if (!lua_istable(L, CA_SAVED))
    ca_raise(L, "a .npz file takes a table of arrays, as in {x = a, y = b}");
  lua_newtable(L);
  int named = lua_gettop(L), key = named + 1, value = named + 2, count = 0;
  for (lua_pushnil(L); lua_next(L, CA_SAVED); lua_settop(L, key), count++) {
    ca_check_array(L, value);
    if (lua_isinteger(L, key) && lua_tointeger(L, key) > 0)
      lua_pushfstring(L, "arr_%I", lua_tointeger(L, key) - 1);
    else
      lua_pushvalue(L, key);
    const char *name = ca_check_string(L, -1, "an array's name");
    if (!ca_npz_is_safe_name(name, lua_rawlen(L, -1)))
      ca_raise(L, "the name '%s' would unpack as a path outside the archive", name);
    if (lua_getfield(L, named, name) != LUA_TNIL) ca_raise(L, "two arrays are named '%s'", name);
    lua_copy(L, value, -1);
    lua_rawset(L, named);
  }
  if (count == 0) ca_raise(L, "a .npz file needs at least one array");
  return count;
}

static int by_name(const void *a, const void *b) {
  return strverscmp(((const ca_npz_member *)a)->name, ((const ca_npz_member *)b)->name);
}

static int save_npz(lua_State *L, const char *path, const char *extension) {
  (void)extension;
  ca_check_options(L, CA_SAVE_OPTIONS, "compress");
  bool compresses = ca_option_boolean(L, CA_SAVE_OPTIONS, "compress", false);
  int count = push_named_arrays(L), named = lua_gettop(L);
  ca_npz_member *members = lua_newuserdatauv(L, count * sizeof *members, 0), *next = members;
  for (lua_pushnil(L); lua_next(L, named); lua_pop(L, 1))
    *next++ = (ca_npz_member){lua_tostring(L, -2), ca_test_array(L, -1)};
  qsort(members, count, sizeof *members, by_name);
  CA_FILE_CALL(L, ca_npz_save(path, members, count, compresses));
  return ca_return_saved(L);
}

const ca_file_format ca_npy_format = {(const char *const[]){"npy", NULL}, load_npy, save_npy};
const ca_file_format ca_npz_format = {(const char *const[]){"npz", NULL}, load_npz, save_npz};
