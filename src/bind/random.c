// Generators as Lua values, and their draws.
#include "bind/arguments.h"

#include "ops/random.h"

#include <sys/random.h>

#define GENERATOR_KEY "clarray.generator"
#define DEFAULT_GENERATOR_KEY "clarray.default_generator"

static uint64_t check_seed(lua_State *L, int index) {
  if (!lua_isnoneornil(L, index)) return (uint64_t)ca_check_integer(L, index, "the seed");
  uint64_t seed;
  if (getentropy(&seed, sizeof seed) != 0) ca_raise(L, "the system gives no seed: pass one");
  return seed;
}

static void push_generator(lua_State *L, ca_generator state) {
  *(ca_generator *)lua_newuserdatauv(L, sizeof state, 0) = state;
  luaL_setmetatable(L, GENERATOR_KEY);
}

static ca_generator *check_generator(lua_State *L) {
  ca_generator *generator = luaL_testudata(L, 1, GENERATOR_KEY);
  if (!generator)
    ca_raise(L, "expected a generator, not %s: call its methods with a colon", ca_describe(L, 1));
  return generator;
}

static int generator(lua_State *L) {
  ca_check_options(L, 2, "stream");
  uint64_t stream = (uint64_t)ca_option_integer(L, 2, "stream", 0);
  push_generator(L, (ca_generator){.seed = check_seed(L, 1), .stream = stream});
  return 1;
}

static int seed(lua_State *L) {
  push_generator(L, (ca_generator){.seed = check_seed(L, 1)});
  lua_setfield(L, LUA_REGISTRYINDEX, DEFAULT_GENERATOR_KEY);
  return 0;
}

static int draw(lua_State *L) {
  static const char *const options[] = {"", "low, high, dtype", "mean, std, dtype"};
  static const char *const names[][2] = {{"", ""}, {"low", "high"}, {"mean", "std"}};
  ca_generator *generator = check_generator(L);
  ca_draw draw = {.distribution = ca_variant(L), .dtype = CA_UINT32};
  ca_check_options(L, 3, options[draw.distribution]);
  draw.shape = ca_check_shape(L, 2);
  ca_device *device = ca_current_device(L);
  if (draw.distribution != CA_BITS) {
    draw.dtype = ca_option_dtype(L, 3, ca_dtype_default(device, CA_REAL));
    if (ca_dtype_kind(draw.dtype) != CA_REAL) ca_raise(L, "dtype must be float32 or float64");
    for (int p = 0; p < 2; p++)
      draw.parameters[p].scalar =
          ca_real_scalar(ca_option_number(L, 3, names[draw.distribution][p], p));
  }
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_random(device, generator, &draw, result));
  return 1;
}

static int draw_from_default(lua_State *L) {
  if (lua_getfield(L, LUA_REGISTRYINDEX, DEFAULT_GENERATOR_KEY) == LUA_TNIL) {
    lua_pop(L, 1);
    push_generator(L, (ca_generator){.seed = check_seed(L, lua_gettop(L) + 1)});
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, DEFAULT_GENERATOR_KEY);
  }
  lua_insert(L, 1);
  return draw(L);
}

void ca_open_random(lua_State *L) {
  static const ca_lua_function functions[] = {{"rand", draw_from_default, CA_UNIFORM},
                                              {"randn", draw_from_default, CA_NORMAL},
                                              {"seed", seed, 0},
                                              {0}};
  static const ca_lua_function in_random[] = {{"generator", generator, 0}, {0}};
  static const ca_lua_function methods[] = {
      {"bits", draw, CA_BITS}, {"uniform", draw, CA_UNIFORM}, {"normal", draw, CA_NORMAL}, {0}};
  ca_register(L, functions);
  lua_newtable(L);
  ca_register(L, in_random);
  lua_setfield(L, -2, "random");
  luaL_newmetatable(L, GENERATOR_KEY);
  lua_newtable(L);
  ca_register(L, methods);
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
}
