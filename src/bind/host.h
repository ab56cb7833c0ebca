// What the functions of clarray.h share. Each runs its body as a protected, registered function, so
// that bodies check arguments and call the core as any binding does.
#ifndef CA_BIND_HOST_H
#define CA_BIND_HOST_H

#include "bind/arguments.h"
#include "clarray.h"

// Returns how many values it leaves for the host: 0 or 1.
typedef int ca_host_body(lua_State *L, void *arguments);

clarray_status ca_host_call(lua_State *L, const char *name, ca_host_body *body, void *arguments);
// The body finds the host's value at `index` with ca_host_array.
clarray_status ca_host_call_on(lua_State *L, int index, const char *name, ca_host_body *body,
                               void *arguments);
// NULL if the state has not opened the module. Needs one free stack slot.
ca_binding *ca_host_binding(lua_State *L);

// The rest are for bodies, and raise.
const ca_array *ca_host_array(lua_State *L);
void ca_host_check_pointer(lua_State *L, const void *pointer, const char *what);
ca_dtype ca_host_check_dtype(lua_State *L, clarray_dtype dtype);
bool ca_host_check_writes(lua_State *L, clarray_access access);

// A layout as a view with no storage yet, and the elements from `first` to before `end` that it
// reaches.
typedef struct ca_placement {
  ca_array view;
  int64_t first, end;
} ca_placement;

ca_placement ca_host_check_layout(lua_State *L, const clarray_layout *layout);
// Refuses a placement that leaves a block of `size` bytes.
void ca_host_check_bounds(lua_State *L, const ca_placement *placement, size_t size);
clarray_layout ca_host_layout_of(const ca_array *array);

// Each pushes the array of a loan, whose terms the caller seals when nothing more can fail.
struct ca_loan *ca_host_lend_memory(lua_State *L, char *bytes, const ca_placement *placement,
                                    bool writes);
struct ca_loan *ca_host_lend_buffer(lua_State *L, cl_mem memory, const ca_placement *placement,
                                    bool writes);

#endif
