// ca.load and ca.save: choose a file's format by its extension.
#include "bind/file.h"

#include <string.h>

static const ca_file_format *const formats[] = {&ca_npy_format, &ca_npz_format, &ca_table_format,
                                                &ca_picture_format, &ca_sound_format};

int ca_return_file_failure(lua_State *L, const char *reason) {
  luaL_pushfail(L);
  lua_pushfstring(L, "%s: %s", lua_tostring(L, CA_PATH), reason);
  return 2;
}

int ca_return_saved(lua_State *L) {
  lua_pushboolean(L, true);
  return 1;
}

int ca_return_loaded(lua_State *L, const char *path, ca_loader *load) {
  ca_check_options(L, CA_LOAD_OPTIONS, "dtype");
  ca_dtype dtype = ca_option_dtype(L, CA_LOAD_OPTIONS, CA_DTYPE_COUNT);
  ca_device *device = ca_current_device(L);
  ca_array *array = ca_push_array(L);
  CA_FILE_CALL(L, load(device, path, array));
  if (dtype == CA_DTYPE_COUNT) return 1;
  if (ca_dtype_kind(array->dtype) == CA_COMPLEX && ca_dtype_kind(dtype) != CA_COMPLEX)
    return ca_return_file_failure(L, "its values are complex, and need a complex dtype");
  CA_CALL(L, ca_cast(array, dtype, array));
  return 1;
}

const char *ca_check_path(lua_State *L) {
  const char *path = ca_check_string(L, CA_PATH, "the path");
  if (strlen(path) != lua_rawlen(L, CA_PATH)) ca_raise(L, "the path holds a zero byte");
  return path;
}

void ca_check_no_save_options(lua_State *L, const char *extension) {
  lua_settop(L, CA_SAVE_OPTIONS);
  if (lua_isnil(L, CA_SAVE_OPTIONS)) return;
  lua_pushnil(L);
  if (!lua_istable(L, CA_SAVE_OPTIONS) || lua_next(L, CA_SAVE_OPTIONS))
    ca_raise(L, "a .%s file takes no options", extension);
}

// Not strcasecmp, to which 'I' is no capital 'i' in a Turkish locale.
static bool has_extension(const char *path, const char *extension) {
  const char *at = strrchr(path, '.');
  if (!at) return false;
  for (at++; *extension; at++, extension++)
    if ((*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at) != *extension) return false;
  return !*at;
}

static int refuse_extension(lua_State *L) {
  lua_pushliteral(L, "unknown extension; these are supported:");
  for (int f = 0; f < CA_COUNT(formats); f++)
    for (const char *const *extension = formats[f]->extensions; *extension; extension++) {
      lua_pushfstring(L, " .%s", *extension);
      lua_concat(L, 2);
    }
  return ca_return_file_failure(L, lua_tostring(L, -1));
}

// Calls the method on top of the stack, as picture:save(path, options).
static int save_itself(lua_State *L) {
  int arguments = lua_gettop(L) - 1;
  lua_pushvalue(L, CA_SAVED);
  lua_pushvalue(L, CA_PATH);
  if (arguments >= CA_SAVE_OPTIONS) lua_pushvalue(L, CA_SAVE_OPTIONS);
  lua_call(L, lua_gettop(L) - arguments - 1, LUA_MULTRET);
  return lua_gettop(L) - arguments;
}

enum { LOAD, SAVE };

static int load_or_save(lua_State *L) {
  ca_check_trusted(L, ca_variant(L) == LOAD ? "reading a file" : "writing a file");
  const char *path = ca_check_path(L);
  if (ca_variant(L) == SAVE && luaL_getmetafield(L, CA_SAVED, "save") != LUA_TNIL)
    return save_itself(L);
  for (int f = 0; f < CA_COUNT(formats); f++)
    for (const char *const *extension = formats[f]->extensions; *extension; extension++)
      if (has_extension(path, *extension))
        return ca_variant(L) == LOAD ? formats[f]->load(L, path)
                                     : formats[f]->save(L, path, *extension);
  return refuse_extension(L);
}

void ca_open_files(lua_State *L) {
  static const ca_lua_function functions[] = {
      {"load", load_or_save, LOAD}, {"save", load_or_save, SAVE}, {0}};
  ca_register(L, functions);
}
