// Generators as Lua values, and their draws.
#include "bind/arguments.h"

#include "bind/module.h"
#include "ops/fold.h"
#include "ops/random.h"

#include <math.h>
#include <sys/random.h>

#define DEFAULT_GENERATOR_KEY "clarray.default_generator"

static uint64_t system_seed(lua_State *L) {
  uint64_t seed;
  if (getentropy(&seed, sizeof seed) != 0) ca_raise(L, "the system gives no seed: pass one");
  return seed;
}

static uint64_t check_seed(lua_State *L) {
  return lua_isnoneornil(L, 1) ? system_seed(L) : (uint64_t)ca_check_integer(L, 1, "the seed");
}

static ca_generator *push_generator(lua_State *L, ca_generator state) {
  ca_generator *generator = lua_newuserdatauv(L, sizeof state, 0);
  *generator = state;
  luaL_setmetatable(L, CA_GENERATOR_KEY);
  return generator;
}

static ca_generator *check_generator(lua_State *L) {
  ca_generator *generator = luaL_testudata(L, 1, CA_GENERATOR_KEY);
  if (!generator)
    ca_raise(L, "expected a generator, not %s: call its methods with a colon", ca_describe(L, 1));
  return generator;
}

static int generator(lua_State *L) {
  ca_check_options(L, 2, "stream");
  uint64_t stream = (uint64_t)ca_option_integer(L, 2, "stream", 0);
  push_generator(L, (ca_generator){.seed = check_seed(L), .stream = stream});
  return 1;
}

static ca_generator *push_default_generator(lua_State *L) {
  if (lua_getfield(L, LUA_REGISTRYINDEX, DEFAULT_GENERATOR_KEY) != LUA_TNIL)
    return lua_touserdata(L, -1);
  lua_pop(L, 1);
  ca_generator *generator = push_generator(L, (ca_generator){.seed = system_seed(L)});
  lua_pushvalue(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, DEFAULT_GENERATOR_KEY);
  return generator;
}

static int default_generator(lua_State *L) {
  push_default_generator(L);
  return 1;
}

static int seed(lua_State *L) {
  ca_check_last(L, 1, "it takes only a seed; ca.random.generator takes a stream too");
  ca_generator seeded = {.seed = check_seed(L)};
  *push_default_generator(L) = seeded;
  return 0;
}

static int state(lua_State *L) {
  const ca_generator *generator = check_generator(L);
  lua_createtable(L, 0, 3);
  ca_set_integer(L, "seed", (int64_t)generator->seed);
  ca_set_integer(L, "stream", (int64_t)generator->stream);
  ca_set_integer(L, "block", (int64_t)generator->block);
  return 1;
}

static uint64_t check_state_field(lua_State *L, const char *name) {
  if (!ca_push_option(L, 2, name))
    ca_raise(L, "expected a table with seed, stream and block, as from rng:state()");
  return (uint64_t)ca_check_integer(L, -1, name);
}

static int set_state(lua_State *L) {
  ca_generator *generator = check_generator(L), restored;
  restored.seed = check_state_field(L, "seed");
  restored.stream = check_state_field(L, "stream");
  restored.block = check_state_field(L, "block");
  *generator = restored;
  lua_settop(L, 1);
  return 1;
}

static int describe(lua_State *L) {
  const ca_generator *generator = check_generator(L);
  lua_pushfstring(L, "generator (seed %I, stream %I, block %I)", (lua_Integer)generator->seed,
                  (lua_Integer)generator->stream, (lua_Integer)generator->block);
  return 1;
}

// The arguments of a draw.
enum { SHAPE = 2, OPTIONS = 3 };

static ca_dtype default_dtype(const ca_device *device, ca_distribution distribution) {
  return distribution == CA_BITS ? CA_UINT32
                                 : ca_dtype_default(device, ca_distributions[distribution].kind);
}

static ca_dtype check_precision(lua_State *L, const ca_device *device, ca_dtype dtype) {
  if (ca_dtype_kind(dtype) == CA_REAL) return dtype;
  return ca_option_precision(L, OPTIONS, ca_dtype_default(device, CA_REAL));
}

// As in math.random, `high` alone counts from 1. Otherwise a missing bound is the dtype's.
static ca_scalar default_bound(lua_State *L, ca_dtype dtype, bool is_low) {
  if (is_low && ca_push_option(L, OPTIONS, "high")) return ca_integer_scalar(1);
  ca_element end = ca_combine_identity(is_low ? CA_MAXIMUM : CA_MINIMUM, dtype);
  return ca_scalar_load(dtype, &end);
}

// Leaves an array on the stack, which keeps it alive.
static ca_value check_parameter(lua_State *L, const ca_draw *draw, int position) {
  const ca_parameter *parameter = &ca_distributions[draw->distribution].parameters[position];
  if (!ca_push_option(L, OPTIONS, parameter->name)) {
    if (parameter->domain == CA_BOUND)
      return ca_scalar_value(default_bound(L, draw->dtype, position == 0));
    if (isnan(parameter->fallback)) ca_raise(L, "the option %s must be given", parameter->name);
    return ca_scalar_value(ca_real_scalar(parameter->fallback));
  }
  if (lua_istable(L, -1) || ca_is_array(L, -1))
    return ca_array_value(ca_check_array(L, lua_gettop(L)));
  bool whole = parameter->domain == CA_BOUND || parameter->domain == CA_TRIALS;
  return ca_scalar_value(whole ? ca_integer_scalar(ca_check_integer(L, -1, parameter->name))
                               : ca_real_scalar(ca_check_number(L, -1, parameter->name)));
}

// Without a shape, a draw has that of its parameters, and is a Lua value if they are all numbers.
static int draw(lua_State *L) {
  ca_generator *generator = check_generator(L);
  ca_draw draw = {.distribution = ca_variant(L)};
  ca_check_options(L, OPTIONS, ca_distributions[draw.distribution].options);
  bool has_shape = !lua_isnil(L, SHAPE);
  if (has_shape) draw.shape = ca_check_shape(L, SHAPE);
  ca_device *device = ca_current_device(L);
  draw.dtype = ca_option_dtype(L, OPTIONS, default_dtype(device, draw.distribution));
  draw.precision = check_precision(L, device, draw.dtype);
  for (int p = 0; p < ca_distributions[draw.distribution].parameter_count; p++) {
    draw.parameters[p] = check_parameter(L, &draw, p);
    if (!has_shape && draw.parameters[p].array)
      CA_CALL(L,
              ca_shape_broadcast(device->runtime, &draw.shape, &draw.parameters[p].array->shape));
  }
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_random(device, generator, &draw, result));
  if (!has_shape && draw.shape.ndim == 0) ca_push_item(L, result);
  return 1;
}

static int draw_from_default(lua_State *L) {
  push_default_generator(L);
  lua_insert(L, 1);
  return draw(L);
}

// For lua/clarray/random.lua, which checks the arguments and takes this out of the methods.
static int keyed_permutation(lua_State *L) {
  ca_generator *generator = check_generator(L);
  int64_t size = ca_check_integer(L, 2, "n");
  ca_shape shape = ca_check_shape(L, 3);
  ca_device *device = ca_current_device(L);
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_random_permutation(device, generator, size, &shape, result));
  return 1;
}

static void make_generator_metatable(lua_State *L) {
  static const ca_lua_function metamethods[] = {{"__tostring", describe, 0}, {0}};
  static const ca_lua_function methods[] = {{"bits", draw, CA_BITS},
                                            {"uniform", draw, CA_UNIFORM},
                                            {"normal", draw, CA_NORMAL},
                                            {"exponential", draw, CA_EXPONENTIAL},
                                            {"lognormal", draw, CA_LOGNORMAL},
                                            {"gamma", draw, CA_GAMMA},
                                            {"beta", draw, CA_BETA},
                                            {"integers", draw, CA_INTEGERS},
                                            {"bernoulli", draw, CA_BERNOULLI},
                                            {"poisson", draw, CA_POISSON},
                                            {"binomial", draw, CA_BINOMIAL},
                                            {"keyed_permutation", keyed_permutation, 0},
                                            {"state", state, 0},
                                            {"set_state", set_state, 0},
                                            {0}};
  luaL_newmetatable(L, CA_GENERATOR_KEY);
  ca_register(L, metamethods);
  lua_newtable(L);
  ca_register(L, methods);
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
}

void ca_open_random(lua_State *L) {
  static const ca_lua_function functions[] = {{"rand", draw_from_default, CA_UNIFORM},
                                              {"randn", draw_from_default, CA_NORMAL},
                                              {"seed", seed, 0},
                                              {0}};
  static const ca_lua_function in_random[] = {
      {"generator", generator, 0}, {"default_generator", default_generator, 0}, {0}};
  make_generator_metatable(L);
  ca_register(L, functions);
  lua_newtable(L);
  ca_register(L, in_random);
  lua_setfield(L, -2, "random");
}
