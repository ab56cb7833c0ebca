// What every binding uses: its state, its errors, and its way of calling the core.
//
// A Lua error skips C's cleanups, so bindings hold resources only in userdata: push the result's
// userdata first (ca_push_array), then let the core fill it.
#ifndef CA_BIND_BIND_H
#define CA_BIND_BIND_H

#include "device/runtime.h"
#include "ops/elementwise.h"

#include <lauxlib.h>
#include <lua.h>

// One for each lua_State.
typedef struct ca_binding {
  ca_runtime runtime;
  bool closed;
  const void *array_metatable;
  // References into the registry.
  int array_metatable_ref, complex_metatable_ref, module_ref, names_ref;
  // Garbage is collected when the bytes in use pass the mark, or enough were created since the last
  // time.
  int64_t in_use_mark, created_at_collection, collection_nanoseconds;
  ca_status raised; // the kind of the last error from the core, for a host's call to return
  char host_error[1024];
} ca_binding;

typedef struct ca_lua_function {
  const char *name; // also starts the function's error messages; NULL ends a list
  lua_CFunction call;
  int variant; // lets one C function serve several names
} ca_lua_function;

// Puts the functions, which must be static, into the table on top of the stack.
void ca_register(lua_State *L, const ca_lua_function *functions);

// Pushes zeroed memory, which `close` is given when the function ends, and again when it is
// collected.
void *ca_push_closable(lua_State *L, size_t size, lua_CFunction close);

// These set a field of the table on top of the stack.
void ca_set_integer(lua_State *L, const char *name, int64_t value);
void ca_set_string(lua_State *L, const char *name, const char *value);

// These work only inside a registered function.
static inline ca_binding *ca_binding_of(lua_State *L) {
  return lua_touserdata(L, lua_upvalueindex(1));
}
static inline int ca_variant(lua_State *L) {
  return ((const ca_lua_function *)lua_touserdata(L, lua_upvalueindex(2)))->variant;
}
ca_runtime *ca_runtime_of(lua_State *L);
// Opens the current device if need be.
ca_device *ca_current_device(lua_State *L);

// Raises "name: message" at the user's line. The format is lua_pushfstring's.
_Noreturn void ca_raise(lua_State *L, const char *format, ...);

// Raises in restricted mode. `what` starts the message: "reading files".
void ca_check_trusted(lua_State *L, const char *what);

// Raises a failure, unless collecting garbage makes it worth another try.
bool ca_should_retry(lua_State *L, ca_status status, int attempt);

// Runs a core call, and runs it again if it fails for lack of memory.
#define CA_CALL(L, call)                                                                           \
  for (int attempt_ = 0; ca_should_retry(L, call, attempt_); attempt_++) {                         \
  }

// Each adds its functions to the module, which is on top of the stack.
void ca_open_devices(lua_State *L);
void ca_open_templates(lua_State *L);
void ca_open_files(lua_State *L);
void ca_open_arrays(lua_State *L);
void ca_open_creation(lua_State *L);
void ca_open_views(lua_State *L);
void ca_open_indexing(lua_State *L);
void ca_open_elementwise(lua_State *L);
void ca_open_reductions(lua_State *L);
void ca_open_sorting(lua_State *L);
void ca_open_selecting(lua_State *L);
void ca_open_searching(lua_State *L);
void ca_open_matmul(lua_State *L);
void ca_open_fft(lua_State *L);
void ca_open_random(lua_State *L);
void ca_open_suggestions(lua_State *L); // after those whose tables it watches
void ca_open_kernels(lua_State *L);
void ca_open_compiled(lua_State *L);

#endif
