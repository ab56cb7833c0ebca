// Lends floats that are not aligned, and that end where the memory does. The argument is Lua code,
// which finds them in `x`, and a copy that the library owns in `own`.
#include "spec/embed/host.h"

#include <sys/mman.h>
#include <unistd.h>

int main(int count, char **arguments) {
  enum { LENGTH = 250 };
  CHECK(count == 2);
  size_t page = sysconf(_SC_PAGESIZE);
  char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
  float *values = (float *)(pages + page) - LENGTH;
  for (int i = 0; i < LENGTH; i++) values[i] = (float)(i * 37 % 101);

  lua_State *L = open_state();
  clarray_layout layout = clarray_vector(CLARRAY_FLOAT32, LENGTH);
  clarray_terms terms = {.access = CLARRAY_READ_WRITE};
  OK(L, clarray_lend_memory(L, values, LENGTH * sizeof *values, &layout, &terms, NULL));
  lua_setglobal(L, "x");
  push_floats(L, values, LENGTH);
  lua_setglobal(L, "own");
  RUN(L, arguments[1]);
  lua_close(L);
  CHECK(values[-1] == 0);
}
