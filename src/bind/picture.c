// The terminal and the files that lua/clarray/picture/ draws for.
#include "bind/file.h"

#include "bind/prompt.h"
#include "io/file.h"
#include "io/picture.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const char *setting(const char *name) {
  const char *value = getenv(name);
  return value ? value : "";
}

static int color_bits(void) {
  if (*setting("NO_COLOR") || !*setting("TERM") || strcmp(setting("TERM"), "dumb") == 0) return 0;
  const char *colors = setting("COLORTERM");
  return strcmp(colors, "truecolor") == 0 || strcmp(colors, "24bit") == 0 ? 24 : 8;
}

static int terminal(lua_State *L) {
  struct winsize size = {0};
  bool is_terminal = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0;
  lua_pushinteger(L, size.ws_col ? size.ws_col : 80);
  lua_pushinteger(L, size.ws_row ? size.ws_row : 24);
  lua_pushinteger(L, is_terminal ? color_bits() : 0);
  return 3;
}

static ca_status encode(const ca_array *pixels, char *bytes, size_t capacity, size_t *length) {
  CA_SCOPED_FILE(file);
  file = fmemopen(bytes, capacity, "w");
  if (!file) return CA_NO_HOST_MEMORY(ca_array_runtime(pixels));
  CA_TRY(ca_picture_write(file, pixels));
  *length = (size_t)ftell(file);
  return fflush(file) == 0 ? CA_OK : ca_system_failure(ca_array_runtime(pixels));
}

static int encode_png(lua_State *L) {
  const ca_array *pixels = ca_check_array(L, 1);
  CA_CALL(L, ca_picture_check(pixels));
  // Rows that do not compress grow by a byte each, and by a few for each chunk.
  size_t capacity = 2 * ca_array_size(pixels) * ca_dtype_size(pixels->dtype) + 1024, length = 0;
  luaL_Buffer buffer;
  char *bytes = luaL_buffinitsize(L, &buffer, capacity);
  CA_CALL(L, encode(pixels, bytes, capacity, &length));
  luaL_pushresultsize(&buffer, length);
  return 1;
}

static ca_status replace_file(ca_runtime *runtime, const char *path, const char *bytes,
                              size_t size) {
  CA_SCOPED_OUTPUT(output);
  CA_TRY(ca_output_open(runtime, path, &output));
  CA_TRY(ca_output_write(&output, bytes, (int64_t)size));
  return ca_output_commit(&output);
}

// Takes a function that makes the contents, so that a refusal comes before the work.
static int write_file(lua_State *L) {
  ca_check_trusted(L, "writing a file");
  const char *path = ca_check_path(L);
  lua_settop(L, 2);
  lua_call(L, 0, 1);
  size_t size;
  const char *bytes = luaL_checklstring(L, 2, &size);
  CA_FILE_CALL(L, replace_file(ca_runtime_of(L), path, bytes, size));
  return ca_return_saved(L);
}

void ca_add_picture_support(lua_State *L) {
  static const ca_lua_function functions[] = {
      {"terminal", terminal, 0}, {"encode_png", encode_png, 0}, {"write_file", write_file, 0}, {0}};
  ca_register(L, functions);
}
