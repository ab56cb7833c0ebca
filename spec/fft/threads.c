// Usage: threads COUNT SOURCE
// Runs the Lua source in that many threads at once, each with a state of its own.
#include "clarray.h"

#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_THREADS = 64 };

// Returns NULL if all went well.
static void *run(void *source) {
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  luaL_requiref(L, "clarray", luaopen_clarray, 0);
  int failed = luaL_dostring(L, source);
  if (failed) puts(lua_tostring(L, -1));
  lua_close(L);
  return failed ? source : NULL;
}

int main(int argc, char **argv) {
  pthread_t threads[MOST_THREADS];
  long count = argc == 3 ? strtol(argv[1], NULL, 10) : 0, right = 0;
  if (count < 1 || count > MOST_THREADS) return EXIT_FAILURE;
  for (int t = 0; t < count; t++)
    if (pthread_create(&threads[t], NULL, run, argv[2]) != 0) return EXIT_FAILURE;
  for (int t = 0; t < count; t++) {
    void *failure = argv;
    pthread_join(threads[t], &failure);
    right += !failure;
  }
  printf("%ld right\n", right);
  return EXIT_SUCCESS;
}
