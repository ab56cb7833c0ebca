// What the bindings of the file formats share.
#ifndef CA_BIND_FILE_H
#define CA_BIND_FILE_H

#include "bind/arguments.h"

// Where the arguments of load(path, options) and save(path, value, options) are.
enum { CA_PATH = 1, CA_LOAD_OPTIONS = 2, CA_SAVED = 2, CA_SAVE_OPTIONS = 3 };

// Each function returns its results as a lua_CFunction does.
typedef struct ca_file_format {
  const char *const *extensions; // in lower case and without dots; NULL ends the list
  int (*load)(lua_State *L, const char *path);
  int (*save)(lua_State *L, const char *path, const char *extension);
} ca_file_format;

extern const ca_file_format ca_npy_format, ca_npz_format, ca_table_format, ca_picture_format,
    ca_sound_format;

// All of `load` for a file that holds one array, with the option `dtype`.
typedef ca_status ca_loader(ca_device *device, const char *path, ca_array *result);
int ca_return_loaded(lua_State *L, const char *path, ca_loader *load);

const char *ca_check_path(lua_State *L);
// Like ca_check_options, for a format that has none.
void ca_check_no_save_options(lua_State *L, const char *extension);

// Returns nil and "path: reason", as io.open does.
int ca_return_file_failure(lua_State *L, const char *reason);
// Returns true.
int ca_return_saved(lua_State *L);

// Like CA_CALL, but a fault of the file makes the calling function return nil and a message.
#define CA_FILE_CALL(L, call)                                                                      \
  for (int attempt_ = 0;; attempt_++) {                                                            \
    ca_status status_ = (call);                                                                    \
    if (status_ == CA_BAD_INPUT) return ca_return_file_failure(L, ca_runtime_of(L)->message);      \
    if (!ca_should_retry(L, status_, attempt_)) break;                                             \
  }

#endif
