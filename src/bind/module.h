// How the module's parts know one another.
#ifndef CA_BIND_MODULE_H
#define CA_BIND_MODULE_H

#include "template/template.h"

#include <lua.h>

// In the registry.
#define CA_BINDING_KEY "clarray.binding"
#define CA_ARRAY_KEY "clarray.array"
#define CA_COMPLEX_KEY "clarray.complex"
#define CA_GENERATOR_KEY "clarray.generator"
// Its address finds the binding once the module is whole, and unlike a string needs no memory.
extern const char ca_opened_key;

// Where lua/clarray/ is among the embedded files.
#define CA_LUA_FOLDER "clarray/"

// Calls such a file with the module and the table at `support`, and pushes its result.
void ca_run_lua_file(lua_State *L, const ca_template *file, int support);
// Whether a chunk's name is that of one of the library's own Lua files.
bool ca_is_library_source(const char *source);
// "+" for "__add"; any other name is its own.
const char *ca_operator_symbol(const char *name);

#endif
