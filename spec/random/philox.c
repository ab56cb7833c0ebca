// Random123's Philox4x32-10, as the reference for the generator's bits.
#include <Random123/philox.h>
#include <lauxlib.h>

// words(seed, stream, block, count) lists `count` words from the start of that block.
static int words(lua_State *L) {
  uint64_t seed = luaL_checkinteger(L, 1), stream = luaL_checkinteger(L, 2);
  uint64_t first = luaL_checkinteger(L, 3);
  lua_Integer count = luaL_checkinteger(L, 4);
  lua_newtable(L);
  for (lua_Integer w = 0; w < count; w++) {
    uint64_t block = first + w / 4;
    philox4x32_ctr_t counter = {{block, block >> 32, stream, stream >> 32}};
    philox4x32_key_t key = {{seed, seed >> 32}};
    lua_pushinteger(L, philox4x32_R(10, counter, key).v[w % 4]);
    lua_rawseti(L, -2, w + 1);
  }
  return 1;
}

int luaopen_spec_random_philox(lua_State *L) {
  lua_pushcfunction(L, words);
  return 1;
}
