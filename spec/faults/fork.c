// fork(fn) calls fn in a child, closes its state there, and returns the child's wait status.
// Links: -Wl,-z,nodelete
#include <lauxlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int in_child(lua_State *L) {
  enum { SECONDS_TO_A_HANG = 120 };
  fflush(NULL);
  pid_t child = fork();
  if (child == 0) {
    alarm(SECONDS_TO_A_HANG);
    if (lua_pcall(L, 0, 0, 0) != LUA_OK) puts(lua_tostring(L, -1));
    lua_close(L);
    exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  lua_pushinteger(L, status);
  return 1;
}

int luaopen_spec_faults_fork(lua_State *L) {
  lua_pushcfunction(L, in_child);
  return 1;
}
