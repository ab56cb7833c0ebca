// ca.load: chooses a file's format by its extension.
#include "bind/arguments.h"
#include "io/sound.h"

#include <string.h>

// Returns nil and "path: reason", as io.open does.
static int fail(lua_State *L, const char *path, const char *reason) {
  luaL_pushfail(L);
  lua_pushfstring(L, "%s: %s", path, reason);
  return 2;
}

static ca_sound_options check_sound_options(lua_State *L) {
  ca_check_options(L, 2, "dtype, partial");
  ca_sound_options options = {.dtype = ca_option_dtype(L, 2, CA_FLOAT32),
                              .is_partial = ca_option_boolean(L, 2, "partial", false)};
  if (!ca_sound_has_dtype(options.dtype))
    ca_raise(L, "sound loads as float32, float64, int16 or int32, not %s",
             ca_dtype_name(options.dtype));
  return options;
}

static int load_sound(lua_State *L, const char *path) {
  ca_sound_options options = check_sound_options(L);
  ca_device *device = ca_current_device(L);
  CA_CALL(L, ca_dtype_check(device, options.dtype));
  ca_array *samples = ca_push_array(L);
  int rate = 0;
  for (int attempt = 0;; attempt++) {
    ca_status status = ca_sound_load(device, path, options, samples, &rate);
    if (status == CA_BAD_INPUT) return fail(L, path, device->runtime->message);
    if (!ca_should_retry(L, status, attempt)) break;
  }
  lua_pushinteger(L, rate);
  return 2;
}

static const struct format {
  const char *const *extensions;
  int (*load)(lua_State *L, const char *path);
} formats[] = {{ca_sound_extensions, load_sound}};

// Not strcasecmp, to which 'I' is no capital 'i' in a Turkish locale.
static bool has_extension(const char *path, const char *extension) {
  const char *at = strrchr(path, '.');
  if (!at) return false;
  for (at++; *extension; at++, extension++)
    if ((*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at) != *extension) return false;
  return !*at;
}

static int load(lua_State *L) {
  ca_check_trusted(L, "reading a file");
  const char *path = ca_check_string(L, 1, "the path");
  if (strlen(path) != lua_rawlen(L, 1)) ca_raise(L, "the path holds a zero byte");
  for (int f = 0; f < CA_COUNT(formats); f++)
    for (const char *const *extension = formats[f].extensions; *extension; extension++)
      if (has_extension(path, *extension)) return formats[f].load(L, path);
  lua_pushliteral(L, "unknown extension; these are supported:");
  for (int f = 0; f < CA_COUNT(formats); f++)
    for (const char *const *extension = formats[f].extensions; *extension; extension++) {
      lua_pushfstring(L, " .%s", *extension);
      lua_concat(L, 2);
    }
  return fail(L, path, lua_tostring(L, -1));
}

void ca_open_files(lua_State *L) {
  static const ca_lua_function functions[] = {{"load", load, 0}, {0}};
  ca_register(L, functions);
}
