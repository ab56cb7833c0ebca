// Lua functions as the translator sees them.
#ifndef CA_BIND_COMPILED_H
#define CA_BIND_COMPILED_H

#include "bind/array.h"
#include "translate/run.h"

// A call's view of a function. It borrows from what ca_push_closure pushes.
typedef struct ca_lua_host {
  ca_host host;
  lua_State *L;
  int values; // the stack index of a table: capture c at c + 1, and its bytecode at -1 - c
} ca_lua_host;

// Pushes and returns the binary chunk of the Lua function on top of the stack.
const char *ca_push_bytecode(lua_State *L, size_t *size);
// Raises unless the value at `index` is a function that can be compiled.
void ca_check_compilable(lua_State *L, int index, const char *what);
// Translates that function, or finds its translation, and pushes what keeps both alive. A NULL
// device stands for that of the captured arrays. Fills the request's `default_real`.
ca_closure ca_push_closure(lua_State *L, int index, ca_request request, ca_device *device,
                           ca_lua_host *host);

// What ca.vectorize returns, and its upvalues after those of every binding.
enum { CA_VECTORIZED_FUNCTION = 3, CA_VECTORIZED_PRECISION };
int ca_call_vectorized(lua_State *L);

// Pushes `array` sorted by the comparator on top of the stack, or its places.
ca_array *ca_push_sorted_by(lua_State *L, const ca_array *array, int axis, bool descending,
                            bool gives_places);
// The same for sort_by_key, whose two results it pushes.
int ca_return_keyed_by(lua_State *L, const ca_array *keys, const ca_array *values, bool descending);

#endif
