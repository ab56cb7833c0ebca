// PNG files.
#include "bind/file.h"
#include "io/picture.h"

static int load(lua_State *L, const char *path) {
  return ca_return_loaded(L, path, ca_picture_load);
}

static int save(lua_State *L, const char *path, const char *extension) {
  ca_check_no_save_options(L, extension);
  const ca_array *pixels = ca_check_array(L, CA_SAVED);
  CA_CALL(L, ca_picture_check(pixels));
  CA_FILE_CALL(L, ca_picture_save(path, pixels));
  return ca_return_saved(L);
}

const ca_file_format ca_picture_format = {(const char *const[]){"png", NULL}, load, save};
