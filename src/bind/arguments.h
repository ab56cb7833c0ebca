// Reads and checks arguments. A `what` names the value in an error message.
#ifndef CA_BIND_ARGUMENTS_H
#define CA_BIND_ARGUMENTS_H

#include "bind/array.h"

// Pushes and returns a short description of a value, such as "the string 'x'" or "2.5".
const char *ca_describe(lua_State *L, int index);

// A float with a whole value counts, so that 1e6 and 2^20 work.
int64_t ca_check_integer(lua_State *L, int index, const char *what);
double ca_check_number(lua_State *L, int index, const char *what);
const char *ca_check_string(lua_State *L, int index, const char *what);
ca_dtype ca_check_dtype(lua_State *L, int index);
// A number, or a list of up to CA_MOST_AXES integers.
ca_shape ca_check_integers(lua_State *L, int index, const char *what);
// The same, with none below 0.
ca_shape ca_check_shape(lua_State *L, int index);
// From Lua's numbering to C's.
int ca_resolve_axis(lua_State *L, int64_t axis, const ca_shape *shape);
// An axis or a list of distinct ones, resolved and in the order given.
ca_shape ca_check_axes(lua_State *L, int index, const ca_shape *shape);
// The same, with bit `a` set for axis `a`.
unsigned ca_check_axis_set(lua_State *L, int index, const ca_shape *shape);

// Refuses anything but nil after the argument at `index`. `advice` says what the caller should do.
void ca_check_last(lua_State *L, int index, const char *advice);
// Checks that the argument at `index` is the last, and is absent or a table of `valid` names
// ("axis, keepdims"). Call it before pushing anything: it leaves exactly `index` values.
void ca_check_options(lua_State *L, int index, const char *valid);
// Pushes an option that is set, and otherwise nothing.
bool ca_push_option(lua_State *L, int options, const char *name);

bool ca_option_boolean(lua_State *L, int options, const char *name, bool fallback);
int64_t ca_option_integer(lua_State *L, int options, const char *name, int64_t fallback);
double ca_option_number(lua_State *L, int options, const char *name, double fallback);
ca_dtype ca_option_dtype(lua_State *L, int options, ca_dtype fallback);
// float32 or float64.
ca_dtype ca_option_precision(lua_State *L, int options, ca_dtype fallback);
// `fallback` is in Lua's numbering, and the result in C's.
int ca_option_axis(lua_State *L, int options, const ca_shape *shape, int fallback);
// The position of the option's value in `choices` ("full, same, valid"). The default is the first.
int ca_option_choice(lua_State *L, int options, const char *name, const char *choices);

// Pushes the table that offers these checks to lua/clarray/; lua/types/support.lua describes it.
void ca_push_lua_support(lua_State *L);
// Adds to that table, which is on top of the stack.
void ca_add_binning_support(lua_State *L);

#endif
