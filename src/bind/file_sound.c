// Sound files.
#include "bind/file.h"
#include "io/sound.h"

static ca_sound_options check_load_options(lua_State *L) {
  ca_check_options(L, CA_LOAD_OPTIONS, "dtype, partial");
  ca_sound_options options = {.dtype = ca_option_dtype(L, CA_LOAD_OPTIONS, CA_FLOAT32),
                              .is_partial =
                                  ca_option_boolean(L, CA_LOAD_OPTIONS, "partial", false)};
  if (!ca_sound_has_dtype(options.dtype))
    ca_raise(L, "sound loads as float32, float64, int16 or int32, not %s",
             ca_dtype_name(options.dtype));
  return options;
}

static int load(lua_State *L, const char *path) {
  ca_sound_options options = check_load_options(L);
  ca_device *device = ca_current_device(L);
  CA_CALL(L, ca_dtype_check(device, options.dtype));
  ca_array *samples = ca_push_array(L);
  int rate = 0;
  CA_FILE_CALL(L, ca_sound_load(device, path, options, samples, &rate));
  lua_pushinteger(L, rate);
  return 2;
}

static int save(lua_State *L, const char *path, const char *extension) {
  ca_check_options(L, CA_SAVE_OPTIONS, "rate, bits");
  const ca_array *samples = ca_check_array(L, CA_SAVED);
  ca_sound_encoding encoding = {extension, ca_option_integer(L, CA_SAVE_OPTIONS, "rate", 0),
                                ca_option_integer(L, CA_SAVE_OPTIONS, "bits", 0)};
  CA_CALL(L, ca_sound_check(samples, encoding));
  CA_FILE_CALL(L, ca_sound_save(path, samples, encoding));
  return ca_return_saved(L);
}

const ca_file_format ca_sound_format = {ca_sound_extensions, load, save};
