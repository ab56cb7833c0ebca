// Loads a pending array with any number of lanes, as other algorithms' kernels may.
#include "bind/module.h"
#include "device/runtime.h"
#include "fuse/hole.h"

#include <lauxlib.h>

// copy(from, to, lanes, aligned). Unless aligned, the groups start at every remainder of the lanes.
static int copy(lua_State *L) {
  const ca_array *from = luaL_checkudata(L, 1, CA_ARRAY_KEY);
  const ca_array *to = luaL_checkudata(L, 2, CA_ARRAY_KEY);
  int lanes = (int)luaL_checkinteger(L, 3), flags = lua_toboolean(L, 4) ? CA_ALIGNED : 0;
  ca_device *device = ca_array_device(from);
  int64_t size = ca_array_size(from), span = flags ? 64 : 37;
  ca_kernel kernel;
  ca_kernel_begin(&kernel, device, "fuse/map.cl", device->profile.cpu_shaped ? 1 : 2);
  ca_kernel_fill_number(&kernel, "unrolls", false);
  ca_kernel_fill_number(&kernel, "widened", false);
  ca_kernel_index(&kernel, size);
  ca_kernel_index(&kernel, span);
  ca_fused_hole holes[] = {ca_load_hole("load", from, lanes, flags | CA_AGAIN),
                           ca_write_hole("store", to, lanes, flags)};
  if (ca_launch_fused(&kernel, ca_divide_up(size, span), holes, CA_COUNT(holes)) != CA_OK)
    return luaL_error(L, "%s", device->runtime->message);
  return 0;
}

int luaopen_spec_random_lanes(lua_State *L) {
  lua_pushcfunction(L, copy);
  return 1;
}
