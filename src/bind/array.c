#include "bind/arguments.h"

#include "bind/module.h"
#include "bind/prompt.h"
#include "device/loan.h"
#include "fuse/evaluate.h"

#include <string.h>

typedef struct array_userdata {
  ca_array array;
  bool freed;
} array_userdata;

ca_array *ca_push_array(lua_State *L) {
  array_userdata *userdata = lua_newuserdatauv(L, sizeof *userdata, 0);
  userdata->array.storage = NULL;
  userdata->freed = false;
  lua_rawgeti(L, LUA_REGISTRYINDEX, ca_binding_of(L)->array_metatable_ref);
  lua_setmetatable(L, -2);
  return &userdata->array;
}

int ca_return_view(lua_State *L, const ca_array *view) {
  ca_array_share(view, ca_push_array(L));
  return 1;
}

static array_userdata *to_userdata(lua_State *L, int index) {
  if (lua_type(L, index) != LUA_TUSERDATA || !lua_getmetatable(L, index)) return NULL;
  bool ours = lua_topointer(L, -1) == ca_binding_of(L)->array_metatable;
  lua_pop(L, 1);
  return ours ? lua_touserdata(L, index) : NULL;
}

bool ca_is_array(lua_State *L, int index) { return to_userdata(L, index); }

static bool is_freed(lua_State *L, const array_userdata *userdata) {
  return userdata->freed || !userdata->array.storage || ca_binding_of(L)->closed;
}

bool ca_is_freed(lua_State *L, int index) {
  const array_userdata *userdata = to_userdata(L, index);
  return userdata && is_freed(L, userdata);
}

ca_array *ca_test_array(lua_State *L, int index) {
  array_userdata *userdata = to_userdata(L, index);
  if (!userdata) return NULL;
  if (is_freed(L, userdata))
    ca_raise(L, "the array was freed, by :free() or at the end of its <close> scope: free it after "
                "its last use");
  const ca_buffer *buffer = ca_array_buffer(&userdata->array);
  if (buffer && ca_check_available(buffer) != CA_OK) ca_raise(L, "%s", ca_runtime_of(L)->message);
  return &userdata->array;
}

ca_array *ca_check_array_beside(lua_State *L, int index, const ca_array *beside) {
  ca_array *array = ca_test_array(L, index);
  if (array) return array;
  index = lua_absindex(L, index);
  array = ca_push_from_table(L, index, beside ? ca_array_device(beside) : NULL, CA_DTYPE_COUNT);
  lua_replace(L, index);
  return array;
}

ca_array *ca_check_array(lua_State *L, int index) { return ca_check_array_beside(L, index, NULL); }

ca_value ca_check_value(lua_State *L, int index, const ca_array *beside) {
  ca_value value = {0};
  if (!ca_test_scalar(L, index, &value.scalar))
    value.array = ca_check_array_beside(L, index, beside);
  return value;
}

ca_value ca_check_assigned(lua_State *L, int index, const ca_array *target) {
  ca_scalar scalar;
  index = lua_absindex(L, index);
  if (lua_istable(L, index) && !ca_test_scalar(L, index, &scalar)) {
    ca_push_from_table(L, index, ca_array_device(target), target->dtype);
    lua_replace(L, index);
  }
  return ca_check_value(L, index, target);
}

void ca_push_item(lua_State *L, const ca_array *array) {
  ca_element element = {0};
  CA_CALL(L, ca_download(array, &element));
  ca_scalar scalar = ca_scalar_load(array->dtype, &element);
  ca_push_scalar(L, &scalar);
}

int ca_return_array_or_item(lua_State *L, ca_array *result) {
  if (result->shape.ndim > 0) return 1;
  ca_push_item(L, result);
  ca_array_release(result);
  return 1;
}

void ca_push_shape(lua_State *L, const ca_shape *shape) {
  lua_createtable(L, shape->ndim, 0);
  for (int axis = 0; axis < shape->ndim; axis++) {
    lua_pushinteger(L, shape->dims[axis]);
    lua_rawseti(L, -2, axis + 1);
  }
  ca_make_printable(L);
}

bool ca_push_property(lua_State *L, const ca_array *array, int key) {
  const char *name = lua_tostring(L, key);
  if (strcmp(name, "shape") == 0)
    ca_push_shape(L, &array->shape);
  else if (strcmp(name, "dtype") == 0)
    lua_pushstring(L, ca_dtype_name(array->dtype));
  else if (strcmp(name, "ndim") == 0)
    lua_pushinteger(L, array->shape.ndim);
  else if (strcmp(name, "size") == 0)
    lua_pushinteger(L, ca_array_size(array));
  else if (strcmp(name, "device") == 0)
    ca_push_device(L, ca_array_device(array));
  else
    return false;
  return true;
}

enum { BY_USER, BY_COLLECTOR };

static int release(lua_State *L) {
  array_userdata *userdata = to_userdata(L, 1);
  if (!userdata) ca_raise(L, "expected an array, not %s", ca_describe(L, 1));
  userdata->freed = true;
  // Another object's finalizer may interrupt a call that is using the array, so its own one waits.
  bool may_interrupt = ca_variant(L) == BY_USER && lua_gc(L, LUA_GCISRUNNING) < 0;
  if (!may_interrupt && !ca_binding_of(L)->closed) ca_array_release(&userdata->array);
  return 0;
}

static int length(lua_State *L) {
  const ca_array *array = ca_check_array(L, 1);
  if (array->shape.ndim == 0) ca_raise(L, "an array of no axes has no length");
  lua_pushinteger(L, array->shape.dims[0]);
  return 1;
}

static int eval(lua_State *L) {
  ca_check_last(L, 1, "it takes only the array");
  lua_settop(L, 1);
  const ca_array *array = ca_check_array(L, 1);
  CA_CALL(L, ca_evaluate(array));
  CA_CALL(L, ca_device_flush(ca_array_device(array)));
  return 1;
}

static int item(lua_State *L) {
  ca_check_last(L, 1, "it takes only the array");
  const ca_array *array = ca_check_array(L, 1);
  if (ca_array_size(array) != 1)
    ca_raise(L, "shape %s is not one element: index it, or use :totable()",
             ca_shape_label(&array->shape).text);
  ca_push_item(L, array);
  return 1;
}

static int totable(lua_State *L) {
  ca_check_last(L, 1, "it takes only the array");
  ca_push_as_table(L, ca_check_array(L, 1));
  return 1;
}

static int make_string(lua_State *L) {
  lua_pushlstring(L, lua_touserdata(L, 1), lua_tointeger(L, 2));
  return 1;
}

static ca_status push_as_string(void *bytes, int64_t size, void *context) {
  lua_State *L = context;
  lua_pushcfunction(L, make_string);
  lua_pushlightuserdata(L, bytes);
  lua_pushinteger(L, size);
  if (lua_pcall(L, 2, 1, 0) == LUA_OK) return CA_OK;
  return CA_NO_HOST_MEMORY(&ca_binding_of(L)->runtime);
}

static ca_status push_bytes(lua_State *L, const ca_array *array) {
  CA_SCOPED_ARRAY(ready);
  CA_TRY(ca_evaluate_contiguous(array, &ready));
  int64_t size = ca_dtype_size(array->dtype);
  return ca_buffer_visit(ca_array_buffer(&ready), ready.offset * size, ca_array_size(array) * size,
                         push_as_string, L);
}

static int tobytes(lua_State *L) {
  ca_check_last(L, 1, "it takes only the array");
  const ca_array *array = ca_check_array(L, 1);
  if (ca_array_size(array) == 0)
    lua_pushliteral(L, "");
  else
    CA_CALL(L, push_bytes(L, array));
  return 1;
}

static int is_array(lua_State *L) {
  lua_pushboolean(L, ca_is_array(L, 1));
  return 1;
}

void ca_open_arrays(lua_State *L) {
  static const ca_lua_function functions[] = {{"eval", eval, 0},
                                              {"free", release, BY_USER},
                                              {"item", item, 0},
                                              {"totable", totable, 0},
                                              {"tobytes", tobytes, 0},
                                              {"is_array", is_array, 0},
                                              {0}};
  static const ca_lua_function metamethods[] = {
      {"__gc", release, BY_COLLECTOR}, {"__close", release, BY_USER}, {"__len", length, 0}, {0}};
  ca_register(L, functions);
  luaL_getmetatable(L, CA_ARRAY_KEY);
  ca_register(L, metamethods);
  lua_pop(L, 1);
}
