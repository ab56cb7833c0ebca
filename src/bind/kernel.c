// ca.kernel: a user's own OpenCL C.
#include "bind/arguments.h"

#include "bind/template.h"
#include "ops/custom/raw.h"

#include <string.h>

#define KERNEL_KEY "clarray.kernel"

enum { MOST_GENERICS = 8, WIDEST_VALUE = 16 * 8 };
// A kernel's user values. An instance has only the first.
enum { SOURCE = 1, TEXTS, GENERICS, INSTANCES };

static int free_kernel(lua_State *L) {
  ca_raw_kernel *kernel = luaL_checkudata(L, 1, KERNEL_KEY);
  ca_source_free(&kernel->source);
  return 0;
}

static ca_raw_kernel *push_prepared(lua_State *L, int source, int texts, const char *name) {
  size_t count;
  const ca_hole *holes = ca_push_holes(L, texts, &count);
  ca_raw_kernel *kernel = lua_newuserdatauv(L, sizeof *kernel, INSTANCES);
  memset(kernel, 0, sizeof *kernel);
  luaL_setmetatable(L, KERNEL_KEY);
  lua_pushvalue(L, source);
  lua_setiuservalue(L, -2, SOURCE);
  ca_template template = {"source", lua_tostring(L, source), lua_rawlen(L, source)};
  ca_runtime *runtime = ca_runtime_of(L);
  if (ca_raw_prepare(runtime, &template, holes, count, name, kernel) != CA_OK)
    ca_raise(L, "%s", runtime->message);
  return kernel;
}

static void set_text(lua_State *L, int texts, int generics, int generic, const char *text) {
  lua_rawgeti(L, generics, generic + 1);
  lua_pushstring(L, text);
  lua_rawset(L, texts);
}

// Pushes the list of the generic holes, and gives each a type that marks it in the signature.
static int push_generics(lua_State *L, int texts) {
  lua_newtable(L);
  int generics = lua_gettop(L);
  if (!ca_push_option(L, 1, "generic")) return 0;
  bool is_list = lua_istable(L, -1);
  if (is_list && lua_rawlen(L, -1) > MOST_GENERICS)
    ca_raise(L, "at most %d holes can be generic", MOST_GENERICS);
  int count = is_list ? (int)lua_rawlen(L, -1) : 1;
  for (int g = 0; g < count; g++) {
    is_list ? (void)lua_rawgeti(L, generics + 1, g + 1) : lua_pushvalue(L, generics + 1);
    const char *hole = ca_check_string(L, -1, "the name of a generic hole");
    if (lua_getfield(L, texts, hole) != LUA_TNIL) ca_raise(L, "${%s} is given twice", hole);
    lua_pop(L, 1);
    lua_rawseti(L, generics, g + 1);
    set_text(L, texts, generics, g, lua_pushfstring(L, CA_GENERIC_TYPE "%d_", g));
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
  return count;
}

// The array parameter that chooses a generic type, or -1.
static int chooser_of(const ca_signature *signature, int generic) {
  for (int p = 0; p < signature->count; p++)
    if (signature->parameters[p].generic == generic &&
        signature->parameters[p].passing == CA_GLOBAL_POINTER)
      return p;
  return -1;
}

static int new_kernel(lua_State *L) {
  enum { NAME = 2, TEXT, PARAMS, TEXTS_AT, GENERICS_AT };
  ca_check_trusted(L, "a kernel in OpenCL C");
  ca_check_options(L, 1, "name, source, params, generic");
  static const char *const options[] = {"name", "source", "params"};
  for (int o = 0; o < CA_COUNT(options); o++)
    if (!ca_push_option(L, 1, options[o])) lua_pushnil(L);
  const char *name = lua_isnil(L, NAME) ? NULL : ca_check_string(L, NAME, "name");
  ca_check_string(L, TEXT, "source");
  ca_push_parameter_texts(L, PARAMS);
  int count = push_generics(L, TEXTS_AT);
  const ca_raw_kernel *kernel = push_prepared(L, TEXT, TEXTS_AT, name);
  for (int g = 0; g < count; g++) {
    if (chooser_of(&kernel->signature, g) >= 0) continue;
    lua_rawgeti(L, GENERICS_AT, g + 1);
    ca_raise(L, "no parameter of %s is a global pointer to the generic ${%s}",
             kernel->signature.name, lua_tostring(L, -1));
  }
  lua_pushvalue(L, TEXTS_AT), lua_setiuservalue(L, -2, TEXTS);
  lua_pushvalue(L, GENERICS_AT), lua_setiuservalue(L, -2, GENERICS);
  lua_newtable(L), lua_setiuservalue(L, -2, INSTANCES);
  return 1;
}

// k:run's arguments follow the kernel and the launch's options.
static int index_of(int position) { return position + 3; }

// The kernel at index 1, with the types that these arguments choose. It stays alive with that one.
static const ca_raw_kernel *instance_for(lua_State *L, const ca_raw_kernel *kernel) {
  int top = lua_gettop(L);
  for (int value = SOURCE; value <= INSTANCES; value++) lua_getiuservalue(L, 1, value);
  int count = (int)lua_rawlen(L, top + GENERICS);
  ca_dtype dtypes[MOST_GENERICS];
  lua_Integer key = 0;
  for (int g = 0; g < count; g++) {
    dtypes[g] = ca_check_array(L, index_of(chooser_of(&kernel->signature, g)))->dtype;
    key = key * CA_DTYPE_COUNT + dtypes[g];
  }
  if (count > 0 && lua_rawgeti(L, top + INSTANCES, key) == LUA_TNIL) {
    for (int g = 0; g < count; g++)
      set_text(L, top + TEXTS, top + GENERICS, g, ca_dtypes[dtypes[g]].element);
    push_prepared(L, top + SOURCE, top + TEXTS, kernel->signature.name);
    lua_pushvalue(L, -1);
    lua_rawseti(L, top + INSTANCES, key);
  }
  if (count > 0) kernel = lua_touserdata(L, -1);
  lua_settop(L, top);
  return kernel;
}

static _Noreturn void refuse(lua_State *L, const ca_raw_parameter *parameter, int position,
                             const char *wanted, const char *given) {
  ca_raise(L, "argument %d (%s %s%s) must be %s, not %s", position + 1, parameter->type,
           parameter->passing == CA_BY_VALUE ? "" : "*", parameter->name, wanted, given);
}

static bool points_to(const ca_raw_parameter *parameter, ca_dtype dtype) {
  if (parameter->dtype == CA_DTYPE_COUNT) return true;
  if (dtype == CA_BOOL) return parameter->dtype == CA_UINT8;
  return ca_dtype_part(dtype) == parameter->dtype &&
         (ca_dtype_kind(dtype) != CA_COMPLEX || parameter->width > 1);
}

static const ca_array *check_pointer(lua_State *L, const ca_raw_parameter *parameter, int position,
                                     ca_device *device) {
  int index = index_of(position);
  if (lua_istable(L, index)) {
    ca_push_from_table(L, index, device, parameter->dtype);
    lua_replace(L, index);
  }
  const ca_array *array = ca_test_array(L, index);
  if (!array) refuse(L, parameter, position, "an array", ca_describe(L, index));
  if (!points_to(parameter, array->dtype))
    refuse(L, parameter, position,
           lua_pushfstring(L, "an array of %s", ca_dtype_name(parameter->dtype)),
           ca_dtype_name(array->dtype));
  return array;
}

// A vector of three takes the room of four.
static size_t size_of(const ca_raw_parameter *parameter) {
  if (parameter->dtype == CA_DTYPE_COUNT) return 1;
  return (size_t)ca_dtype_size(parameter->dtype) * ca_power_of_two_up(parameter->width);
}

static ca_raw_argument check_local(lua_State *L, const ca_raw_parameter *parameter, int position) {
  int index = index_of(position);
  lua_Integer count = lua_type(L, index) == LUA_TNUMBER ? lua_tointeger(L, index) : 0;
  if (count < 1 || count > INT32_MAX)
    refuse(L, parameter, position, "the length of its local memory", ca_describe(L, index));
  return (ca_raw_argument){.size = count * size_of(parameter)};
}

// Stores the number on top of the stack, and pops it.
static void store_component(lua_State *L, const ca_raw_parameter *parameter, int position,
                            char *to) {
  bool is_integer = ca_dtype_kind(parameter->dtype) == CA_INTEGER;
  ca_scalar scalar;
  if (lua_istable(L, -1) || !ca_test_scalar(L, -1, &scalar) ||
      (is_integer && scalar.kind == CA_REAL && scalar.re != __builtin_floor(scalar.re)))
    refuse(L, parameter, position, is_integer ? "an integer" : "a number", ca_describe(L, -1));
  ca_runtime *runtime = ca_runtime_of(L);
  if (ca_scalar_store(runtime, &scalar, parameter->dtype, to) != CA_OK)
    ca_raise(L, "argument %d (%s %s): %s", position + 1, parameter->type, parameter->name,
             runtime->message);
  lua_pop(L, 1);
}

static void store_vector(lua_State *L, const ca_raw_parameter *parameter, int position,
                         char *bytes) {
  int index = index_of(position);
  ca_scalar scalar;
  bool is_complex =
      parameter->width == 2 && ca_test_scalar(L, index, &scalar) && scalar.kind == CA_COMPLEX;
  if (!is_complex && (!lua_istable(L, index) || lua_rawlen(L, index) != (size_t)parameter->width))
    refuse(L, parameter, position, lua_pushfstring(L, "a list of %d numbers", parameter->width),
           ca_describe(L, index));
  for (int c = 0; c < parameter->width; c++) {
    is_complex ? lua_pushnumber(L, c ? scalar.im : scalar.re) : (void)lua_rawgeti(L, index, c + 1);
    store_component(L, parameter, position, bytes + c * ca_dtype_size(parameter->dtype));
  }
}

static ca_raw_argument check_value(lua_State *L, const ca_raw_parameter *parameter, int position,
                                   char *bytes) {
  int index = index_of(position);
  if (parameter->dtype == CA_DTYPE_COUNT) {
    if (lua_type(L, index) != LUA_TSTRING)
      refuse(L, parameter, position, "its bytes, from string.pack", ca_describe(L, index));
    return (ca_raw_argument){.bytes = lua_tostring(L, index), .size = lua_rawlen(L, index)};
  }
  memset(bytes, 0, size_of(parameter));
  if (parameter->width > 1) {
    store_vector(L, parameter, position, bytes);
  } else {
    lua_pushvalue(L, index);
    store_component(L, parameter, position, bytes);
  }
  return (ca_raw_argument){.bytes = bytes, .size = size_of(parameter)};
}

static ca_shape option_sizes(lua_State *L, const char *name, int64_t least) {
  if (!ca_push_option(L, 2, name)) return (ca_shape){0};
  ca_shape sizes = ca_check_integers(L, -1, name);
  lua_pop(L, 1);
  bool valid = sizes.ndim >= 1 && sizes.ndim <= 3;
  for (int axis = 0; axis < sizes.ndim; axis++) valid &= sizes.dims[axis] >= least;
  if (!valid)
    ca_raise(L, "%s must be one to three sizes from %d up, not %s", name, (int)least,
             ca_shape_label(&sizes).text);
  return sizes;
}

static void check_grid(lua_State *L, ca_raw_call *call) {
  if (!lua_istable(L, 2))
    ca_raise(L, "expected a table of options (global, group), not %s", ca_describe(L, 2));
  lua_pushvalue(L, 2);
  ca_check_options(L, lua_gettop(L), "global, group");
  lua_pop(L, 1);
  call->global = option_sizes(L, "global", 0);
  call->group = option_sizes(L, "group", 1);
  if (!call->global.ndim) ca_raise(L, "global, the number of work-items, is missing");
  if (ca_shape_check(ca_runtime_of(L), &call->global, 1) != CA_OK)
    ca_raise(L, "global %s is more than 2^40 work-items", ca_shape_label(&call->global).text);
  if (call->group.ndim && call->group.ndim != call->global.ndim)
    ca_raise(L, "group %s and global %s must have as many axes", ca_shape_label(&call->group).text,
             ca_shape_label(&call->global).text);
}

static ca_device *device_of_arguments(lua_State *L) {
  for (int index = index_of(0); index <= lua_gettop(L); index++)
    if (ca_is_array(L, index)) return ca_array_device(ca_test_array(L, index));
  return ca_current_device(L);
}

static int run(lua_State *L) {
  const ca_raw_kernel *kernel = luaL_testudata(L, 1, KERNEL_KEY);
  if (!kernel || !kernel->source.text.length)
    ca_raise(L, "expected a kernel, as in k:run(...), not %s", ca_describe(L, 1));
  ca_raw_call call = {0};
  check_grid(L, &call);
  int count = kernel->signature.count, given = lua_gettop(L) - 2;
  if (given != count)
    ca_raise(L, "%s takes %d argument%s, not %d", kernel->signature.name, count,
             count == 1 ? "" : "s", given);
  kernel = instance_for(L, kernel);
  call.device = device_of_arguments(L);
  _Alignas(ca_element) char values[CA_MOST_PARAMETERS][WIDEST_VALUE];
  for (int p = 0; p < kernel->signature.count; p++) {
    const ca_raw_parameter *parameter = &kernel->signature.parameters[p];
    if (parameter->passing == CA_GLOBAL_POINTER)
      call.arguments[p].array = check_pointer(L, parameter, p, call.device);
    else
      call.arguments[p] = parameter->passing == CA_LOCAL_POINTER
                              ? check_local(L, parameter, p)
                              : check_value(L, parameter, p, values[p]);
  }
  CA_CALL(L, ca_raw_run(kernel, &call));
  return 0;
}

void ca_open_kernels(lua_State *L) {
  static const ca_lua_function functions[] = {{"kernel", new_kernel, 0}, {0}};
  static const ca_lua_function methods[] = {{"run", run, 0}, {0}};
  ca_register(L, functions);
  luaL_newmetatable(L, KERNEL_KEY);
  lua_pushcfunction(L, free_kernel);
  lua_setfield(L, -2, "__gc");
  lua_newtable(L);
  ca_register(L, methods);
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
}
