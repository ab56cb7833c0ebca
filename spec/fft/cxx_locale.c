// Sets the global C++ locale, as a host written in C++ might. These are libstdc++'s own names.
// Links: -l:libstdc++.so.6
#include <lauxlib.h>

void construct_locale(void *locale, const char *name) __asm__("_ZNSt6localeC1EPKc");
// Only where a result comes back through a hidden first argument.
void set_global_locale(void *previous, const void *locale) __asm__("_ZNSt6locale6globalERKS_");

static int set(lua_State *L) {
#ifdef __x86_64__
  static void *locale, *previous;
  construct_locale(&locale, luaL_checkstring(L, 1));
  set_global_locale(&previous, &locale);
#endif
  return 0;
}

int luaopen_spec_fft_cxx_locale(lua_State *L) {
  lua_pushcfunction(L, set);
  return 1;
}
