// Nested Lua tables and scalars to arrays, and back.
#include "bind/arguments.h"

#include "fuse/evaluate.h"

#include <limits.h>
#include <string.h>

static bool read_part(lua_State *L, int table, const char *name, double *part) {
  lua_pushstring(L, name);
  bool present = lua_rawget(L, table) == LUA_TNUMBER;
  *part = lua_tonumber(L, -1);
  lua_pop(L, 1);
  return present;
}

bool ca_test_scalar(lua_State *L, int index, ca_scalar *scalar) {
  switch (lua_type(L, index)) {
  case LUA_TNUMBER:
    *scalar = lua_isinteger(L, index) ? ca_integer_scalar(lua_tointeger(L, index))
                                      : ca_real_scalar(lua_tonumber(L, index));
    return true;
  case LUA_TBOOLEAN:
    *scalar = (ca_scalar){.kind = CA_BOOLEAN, .integer = lua_toboolean(L, index)};
    return true;
  case LUA_TTABLE:
    index = lua_absindex(L, index);
    *scalar = (ca_scalar){.kind = CA_COMPLEX};
    return lua_rawlen(L, index) == 0 && read_part(L, index, "re", &scalar->re) &&
           read_part(L, index, "im", &scalar->im);
  default: return false;
  }
}

void ca_push_scalar(lua_State *L, const ca_scalar *scalar) {
  switch (scalar->kind) {
  case CA_BOOLEAN: lua_pushboolean(L, scalar->integer != 0); break;
  case CA_INTEGER: lua_pushinteger(L, scalar->integer); break;
  case CA_REAL: lua_pushnumber(L, scalar->re); break;
  case CA_COMPLEX:
    lua_createtable(L, 0, 2);
    lua_pushnumber(L, scalar->re);
    lua_setfield(L, -2, "re");
    lua_pushnumber(L, scalar->im);
    lua_setfield(L, -2, "im");
    lua_rawgeti(L, LUA_REGISTRYINDEX, ca_binding_of(L)->complex_metatable_ref);
    lua_setmetatable(L, -2);
  }
}

static _Noreturn void refuse_key(lua_State *L, int key, const char *what) {
  const char *advice =
      lua_type(L, key) == LUA_TSTRING ? ": options go in a table of their own" : "";
  ca_raise(L, "%s must be a list from 1, but has the key '%s'%s", what,
           luaL_tolstring(L, key, NULL), advice);
}

// table.pack adds `n`, which is the length.
static bool is_list_entry(lua_State *L, int key, int value, lua_Integer length) {
  if (lua_isinteger(L, key)) return lua_tointeger(L, key) >= 1 && lua_tointeger(L, key) <= length;
  return lua_type(L, key) == LUA_TSTRING && strcmp(lua_tostring(L, key), "n") == 0 &&
         lua_isinteger(L, value) && lua_tointeger(L, value) == length;
}

void ca_check_list(lua_State *L, int index, const char *what) {
  index = lua_absindex(L, index);
  lua_Integer length = (lua_Integer)lua_rawlen(L, index);
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
    if (!is_list_entry(L, -2, -1, length)) refuse_key(L, -2, what);
}

// The table on top of the stack may be long, and may have fields of the user's own. So only the
// keys that are surely mistakes are looked for: a first element at 0, and a misplaced option.
static void check_elements_table(lua_State *L) {
  int table = lua_gettop(L);
  if (lua_rawlen(L, table) == 0) ca_check_list(L, table, "the table");
  lua_pushinteger(L, 0);
  if (lua_rawgeti(L, table, 0) != LUA_TNIL) refuse_key(L, table + 1, "the table");
  lua_pushliteral(L, "dtype");
  if (lua_rawget(L, table) != LUA_TNIL) {
    lua_pushliteral(L, "dtype");
    refuse_key(L, -1, "the table");
  }
  lua_settop(L, table);
}

typedef struct reader {
  lua_State *L;
  ca_device *device;
  ca_shape shape;
  ca_dtype dtype;
  bool infers; // then an element that needs a wider dtype stops the reading
  ca_dtype needed;
  char *next;
  int64_t path[CA_MOST_AXES];
} reader;

// Pushes "[2][3]".
static const char *push_path(const reader *reader, int depth) {
  lua_pushliteral(reader->L, "");
  for (int axis = 0; axis < depth; axis++) {
    lua_pushfstring(reader->L, "[%I]", (lua_Integer)reader->path[axis]);
    lua_concat(reader->L, 2);
  }
  return lua_tostring(reader->L, -1);
}

static _Noreturn void refuse_entry(const reader *reader, int depth) {
  lua_State *L = reader->L;
  ca_scalar scalar;
  bool is_scalar = ca_test_scalar(L, -1, &scalar), is_list = !is_scalar && lua_istable(L, -1);
  lua_Integer length = is_list ? (lua_Integer)lua_rawlen(L, -1) : 0;
  const char *found = is_list ? lua_pushfstring(L, "a list of %I", length) : ca_describe(L, -1);
  const char *path = push_path(reader, depth);
  if (depth == 0) ca_raise(L, "expected an array, a table or a number, not %s", found);
  if (!is_scalar && !is_list)
    ca_raise(L, "entry %s is %s, not a number%s", path, found,
             ca_is_array(L, -3) ? ": join arrays with ca.stack" : "");
  if (depth == reader->shape.ndim)
    ca_raise(L, "the table is ragged: entry %s is %s, where the first is a number", path, found);
  ca_raise(L, "the table is ragged: entry %s is %s, where the first is a list of %I", path, found,
           (lua_Integer)reader->shape.dims[depth]);
}

// Follows the first entries down, which gives the shape and a first guess at the dtype.
static void read_outline(reader *reader) {
  lua_State *L = reader->L;
  int top = lua_gettop(L);
  ca_scalar first = {.kind = CA_REAL};
  while (!ca_test_scalar(L, -1, &first)) {
    first.kind = CA_REAL;
    if (!lua_istable(L, -1)) refuse_entry(reader, reader->shape.ndim);
    if (reader->shape.ndim == CA_MOST_AXES)
      ca_raise(L, "the table nests deeper than the %d axes of an array", CA_MOST_AXES);
    check_elements_table(L);
    reader->path[reader->shape.ndim] = 1;
    if ((reader->shape.dims[reader->shape.ndim++] = (int64_t)lua_rawlen(L, -1)) == 0) break;
    lua_rawgeti(L, -1, 1);
  }
  lua_settop(L, top);
  if (!reader->device) reader->device = ca_current_device(L);
  if (reader->infers) reader->dtype = ca_dtype_default(reader->device, first.kind);
}

static bool read_element(reader *reader) {
  ca_scalar scalar;
  if (!ca_test_scalar(reader->L, -1, &scalar)) refuse_entry(reader, reader->shape.ndim);
  if (reader->infers && scalar.kind > ca_dtype_kind(reader->dtype)) {
    reader->needed = ca_dtype_default(reader->device, scalar.kind);
    return false;
  }
  ca_runtime *runtime = reader->device->runtime;
  if (ca_scalar_store(runtime, &scalar, reader->dtype, reader->next) != CA_OK)
    ca_raise(reader->L, "%s", runtime->message);
  return true;
}

// The common cases skip the general conversion, whose calls would cost more than Lua's own loop.
static inline bool read_plain_number(lua_State *L, ca_dtype dtype, char *element) {
  if (dtype == CA_FLOAT64)
    *(double *)element = lua_tonumberx(L, -1, NULL);
  else if (dtype == CA_FLOAT32)
    *(float *)element = (float)lua_tonumberx(L, -1, NULL);
  else if (dtype == CA_INT64 && lua_isinteger(L, -1))
    *(int64_t *)element = lua_tointegerx(L, -1, NULL);
  else
    return false;
  return true;
}

static bool read_row(reader *reader, int depth) {
  enum { BATCH = 16 }; // values are popped together
  lua_State *L = reader->L;
  int row = lua_gettop(L), size = ca_dtype_size(reader->dtype);
  for (int64_t i = 1; i <= reader->shape.dims[depth]; i++, reader->next += size) {
    if (lua_rawgeti(L, row, i) != LUA_TNUMBER ||
        !read_plain_number(L, reader->dtype, reader->next)) {
      reader->path[depth] = i;
      if (!read_element(reader)) return false;
    }
    if (i % BATCH == 0) lua_settop(L, row);
  }
  lua_settop(L, row);
  return true;
}

static bool read_nested(reader *reader, int depth) {
  lua_State *L = reader->L;
  ca_scalar scalar;
  if (depth == reader->shape.ndim) return read_element(reader);
  if (!lua_istable(L, -1) || (int64_t)lua_rawlen(L, -1) != reader->shape.dims[depth] ||
      ca_test_scalar(L, -1, &scalar))
    refuse_entry(reader, depth);
  if (depth == reader->shape.ndim - 1) return read_row(reader, depth);
  for (reader->path[depth] = 1; reader->path[depth] <= reader->shape.dims[depth];
       reader->path[depth]++) {
    lua_rawgeti(L, -1, reader->path[depth]);
    if (!read_nested(reader, depth + 1)) return false;
    lua_pop(L, 1);
  }
  return true;
}

// Pushes host memory for an array's elements.
static char *push_staging(lua_State *L, ca_device *device, ca_dtype dtype, const ca_shape *shape) {
  luaL_checkstack(L, 48, NULL);
  CA_CALL(L, ca_shape_check(device->runtime, shape, ca_dtype_size(dtype)));
  int64_t size = ca_shape_size(shape) * ca_dtype_size(dtype);
  CA_CALL(L, ca_buffer_check_size(device, (double)size));
  return lua_newuserdatauv(L, size, 0);
}

ca_array *ca_push_from_table(lua_State *L, int index, ca_device *device, ca_dtype dtype) {
  reader reader = {.L = L, .device = device, .dtype = dtype, .infers = dtype == CA_DTYPE_COUNT};
  if (lua_isnone(L, index)) ca_raise(L, "expected an array as argument %d", index);
  index = lua_absindex(L, index);
  luaL_checkstack(L, CA_MOST_AXES + LUA_MINSTACK, NULL);
  lua_pushvalue(L, index);
  read_outline(&reader);
  lua_pop(L, 1);
  ca_array *array = ca_push_array(L);
  for (int top = lua_gettop(L);; reader.dtype = reader.needed) {
    char *bytes = reader.next = push_staging(L, reader.device, reader.dtype, &reader.shape);
    lua_pushvalue(L, index);
    bool complete = read_nested(&reader, 0);
    if (complete)
      CA_CALL(L, ca_array_upload(reader.device, reader.dtype, &reader.shape, bytes, array));
    lua_settop(L, top);
    if (complete) return array;
  }
}

static inline void push_element(lua_State *L, ca_dtype dtype, const char *element) {
  if (dtype == CA_FLOAT64)
    lua_pushnumber(L, *(const double *)element);
  else if (dtype == CA_FLOAT32)
    lua_pushnumber(L, *(const float *)element);
  else if (dtype == CA_INT64)
    lua_pushinteger(L, *(const int64_t *)element);
  else {
    ca_scalar scalar = ca_scalar_load(dtype, element);
    ca_push_scalar(L, &scalar);
  }
}

// Returns where the next elements are.
static const char *push_nested(lua_State *L, const ca_array *array, int depth, const char *next) {
  int64_t length = array->shape.dims[depth];
  int size = ca_dtype_size(array->dtype);
  bool innermost = depth == array->shape.ndim - 1;
  lua_createtable(L, (int)length, 0);
  for (int64_t i = 1; i <= length; i++) {
    if (innermost) {
      push_element(L, array->dtype, next);
      next += size;
    } else {
      next = push_nested(L, array, depth + 1, next);
    }
    lua_rawseti(L, -2, i);
  }
  return next;
}

const char *ca_push_download(lua_State *L, const ca_array *array) {
  char *bytes = push_staging(L, ca_array_device(array), array->dtype, &array->shape);
  CA_CALL(L, ca_download(array, bytes));
  return bytes;
}

void ca_push_as_table(lua_State *L, const ca_array *array) {
  if (array->shape.ndim == 0) {
    ca_push_item(L, array);
    return;
  }
  int64_t entries = 1;
  for (int axis = 0; axis < array->shape.ndim; axis++)
    if ((entries *= array->shape.dims[axis]) > INT_MAX)
      ca_raise(L, "shape %s is too large for Lua tables", ca_shape_label(&array->shape).text);
  push_nested(L, array, 0, ca_push_download(L, array));
  lua_remove(L, -2);
}
