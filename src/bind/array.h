// Arrays and numbers as Lua values.
#ifndef CA_BIND_ARRAY_H
#define CA_BIND_ARRAY_H

#include "bind/bind.h"

// Pushes an array with no storage yet, to be a core call's result.
ca_array *ca_push_array(lua_State *L);
// Pushes another reference to a view, and returns 1.
int ca_return_view(lua_State *L, const ca_array *view);

bool ca_is_array(lua_State *L, int index);
bool ca_is_freed(lua_State *L, int index);
// NULL for any other value. Raises for a freed array.
ca_array *ca_test_array(lua_State *L, int index);
// Replaces a table or a number at `index` with an array of it.
ca_array *ca_check_array(lua_State *L, int index);
// The same, on the device of `beside`.
ca_array *ca_check_array_beside(lua_State *L, int index, const ca_array *beside);
// Like ca_check_array_beside, but leaves a number as a scalar. `beside` may be NULL.
ca_value ca_check_value(lua_State *L, int index, const ca_array *beside);
// A value to store in `target`: a table is read as the target's dtype, so that nothing is rounded
// twice.
ca_value ca_check_assigned(lua_State *L, int index, const ca_array *target);

// A number, a boolean, or a table with `re` and `im`.
bool ca_test_scalar(lua_State *L, int index, ca_scalar *scalar);
void ca_push_scalar(lua_State *L, const ca_scalar *scalar);
// Reads back an array of one element, and pushes that.
void ca_push_item(lua_State *L, const ca_array *array);
// Returns 1, after replacing a result on top of the stack that has no axes with its element.
int ca_return_array_or_item(lua_State *L, ca_array *result);
void ca_push_shape(lua_State *L, const ca_shape *shape);
// Pushes an array's property of the name at `key`, if there is one.
bool ca_push_property(lua_State *L, const ca_array *array, int key);
void ca_push_device(lua_State *L, const ca_device *device);

// Refuses a table with keys outside 1 to its length, such as misplaced options.
void ca_check_list(lua_State *L, int index, const char *what);
// Pushes an array of a nested table or a scalar. CA_DTYPE_COUNT infers the dtype.
ca_array *ca_push_from_table(lua_State *L, int index, ca_device *device, ca_dtype dtype);
// Pushes a userdata that holds the elements, row-major, and returns them.
const char *ca_push_download(lua_State *L, const ca_array *array);
void ca_push_as_table(lua_State *L, const ca_array *array);

#endif
