// Lends floats and booleans that are not aligned, and that end where the memory does. The argument
// is Lua code, which finds them in `x` and `mask`, and the library's own copy of `x` in `own`.
#include "spec/embed/host.h"

#include <sys/mman.h>
#include <unistd.h>

enum { LENGTH = 250 };

static void *before_a_guard_page(size_t size) {
  size_t page = sysconf(_SC_PAGESIZE);
  char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
  return pages + page - size;
}

static void lend(lua_State *L, const char *name, clarray_dtype dtype, void *bytes, size_t size) {
  clarray_layout layout = clarray_vector(dtype, LENGTH);
  clarray_terms terms = {.access = CLARRAY_READ_WRITE};
  OK(L, clarray_lend_memory(L, bytes, size, &layout, &terms, NULL));
  lua_setglobal(L, name);
}

int main(int count, char **arguments) {
  CHECK(count == 2);
  float *values = before_a_guard_page(LENGTH * sizeof *values);
  bool *mask = before_a_guard_page(LENGTH);
  for (int i = 0; i < LENGTH; i++) {
    values[i] = (float)(i * 37 % 101);
    mask[i] = values[i] > 50;
  }

  lua_State *L = open_state();
  lend(L, "x", CLARRAY_FLOAT32, values, LENGTH * sizeof *values);
  lend(L, "mask", CLARRAY_BOOL, mask, LENGTH);
  push_floats(L, values, LENGTH);
  lua_setglobal(L, "own");
  RUN(L, arguments[1]);
  lua_close(L);
  CHECK(values[-1] == 0 && !mask[-1]);
}
