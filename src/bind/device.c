// Choosing devices, waiting for them, and reading their counters.
#include "bind/arguments.h"
#include "bind/prompt.h"

#include "fuse/evaluate.h"

#define DEVICES_KEY "clarray.devices"

static int device_name(lua_State *L) {
  lua_getfield(L, 1, "name");
  return 1;
}

// Each device has one table, so that `a.device == ca.device()` holds.
void ca_push_device(lua_State *L, const ca_device *device) {
  int index = (int)(device - device->runtime->devices) + 1;
  luaL_getsubtable(L, LUA_REGISTRYINDEX, DEVICES_KEY);
  if (lua_rawgeti(L, -1, index) == LUA_TNIL) {
    lua_pop(L, 1);
    lua_newtable(L);
    if (luaL_newmetatable(L, "clarray.device")) {
      lua_pushcfunction(L, device_name);
      lua_setfield(L, -2, "__tostring");
    }
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_rawseti(L, -3, index);
  }
  lua_remove(L, -2);
  ca_set_integer(L, "index", index);
  ca_set_string(L, "name", device->name);
  ca_set_string(L, "platform", device->platform_name);
  ca_set_string(L, "driver", device->driver);
  ca_set_string(L, "type",
                device->class < CA_CPU    ? "gpu"
                : device->class == CA_CPU ? "cpu"
                                          : "other");
  ca_set_integer(L, "memory", device->profile.memory);
  lua_pushboolean(L, device->profile.fp64 != 0);
  lua_setfield(L, -2, "fp64");
}

static int devices(lua_State *L) {
  ca_runtime *runtime = ca_runtime_of(L);
  CA_CALL(L, ca_runtime_discover(runtime));
  lua_createtable(L, runtime->device_count, 0);
  for (int d = 0; d < runtime->device_count; d++) {
    ca_push_device(L, &runtime->devices[d]);
    lua_rawseti(L, -2, d + 1);
  }
  ca_make_printable(L);
  return 1;
}

static int device(lua_State *L) {
  ca_push_device(L, ca_current_device(L));
  return 1;
}

static ca_device *check_device(lua_State *L, int index) {
  if (lua_istable(L, index) && ca_push_option(L, index, "index")) lua_replace(L, index);
  if (lua_type(L, index) == LUA_TNUMBER)
    lua_pushinteger(L, ca_check_integer(L, index, "a device's number")), lua_replace(L, index);
  if (!lua_isstring(L, index))
    ca_raise(L, "expected a device, its number or part of its name, not %s", ca_describe(L, index));
  ca_device *device = NULL;
  CA_CALL(L, ca_runtime_find_device(ca_runtime_of(L), lua_tostring(L, index), &device));
  CA_CALL(L, ca_device_open(device));
  return device;
}

static int set_device(lua_State *L) {
  ca_device *chosen = check_device(L, 1);
  ca_runtime_of(L)->current = chosen;
  return device(L);
}

static ca_status transfer(const ca_array *array, ca_device *device, ca_array *result) {
  CA_SCOPED_ARRAY(ready);
  CA_TRY(ca_evaluate_contiguous(array, &ready));
  return ca_array_transfer(&ready, device, result);
}

static int to(lua_State *L) {
  ca_check_last(L, 2, "it takes the array and a device; :astype changes the dtype");
  const ca_array *array = ca_check_array(L, 1);
  ca_device *device = check_device(L, 2);
  if (device == ca_array_device(array)) return lua_settop(L, 1), 1;
  ca_array *result = ca_push_array(L);
  CA_CALL(L, transfer(array, device, result));
  return 1;
}

static int synchronize(lua_State *L) {
  CA_CALL(L, ca_runtime_sync(ca_runtime_of(L)));
  return 0;
}

static int stats(lua_State *L) {
  ca_check_options(L, 1, "reset_peak");
  ca_stats *live = &ca_runtime_of(L)->stats;
  if (ca_option_boolean(L, 1, "reset_peak", false)) live->bytes_peak = live->bytes_in_use;
  ca_stats counters = *live;
  lua_createtable(L, 0, 7);
  ca_set_integer(L, "launches", counters.launches);
  ca_set_integer(L, "builds", counters.builds);
  ca_set_integer(L, "programs", counters.programs);
  ca_set_integer(L, "buffers_in_use", counters.buffers_in_use);
  ca_set_integer(L, "bytes_in_use", counters.bytes_in_use);
  ca_set_integer(L, "bytes_peak", counters.bytes_peak);
  ca_set_integer(L, "bytes_read", counters.bytes_read);
  ca_make_printable(L);
  return 1;
}

static int tune(lua_State *L) {
  if (!lua_isnoneornil(L, 1)) ca_check_trusted(L, "changing a device's settings");
  ca_device *device = ca_current_device(L);
  lua_settop(L, 1);
  lua_newtable(L);
  for (const ca_profile_field *field = ca_profile_fields; field->name; field++) {
    int64_t value = ca_profile_get(&device->profile, field);
    field->is_switch ? lua_pushboolean(L, value != 0) : lua_pushinteger(L, value);
    lua_setfield(L, -2, field->name);
  }
  ca_make_printable(L);
  if (lua_isnil(L, 1)) return 1;
  if (!lua_istable(L, 1)) ca_raise(L, "expected a table of settings, not %s", ca_describe(L, 1));
  ca_device trial = *device; // so that a refused setting leaves the others as they were
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 2)) {
    const char *name = luaL_tolstring(L, -2, NULL);
    int64_t value = lua_isboolean(L, -2) ? lua_toboolean(L, -2) : ca_check_integer(L, -2, name);
    CA_CALL(L, ca_profile_set(&trial, name, value));
  }
  device->profile = trial.profile;
  ca_binding_of(L)->in_use_mark = 0;
  return 1;
}

void ca_open_devices(lua_State *L) {
  static const ca_lua_function functions[] = {{"devices", devices, 0},
                                              {"device", device, 0},
                                              {"set_device", set_device, 0},
                                              {"to", to, 0},
                                              {"sync", synchronize, 0},
                                              {"stats", stats, 0},
                                              {"tune", tune, 0},
                                              {0}};
  ca_register(L, functions);
}
