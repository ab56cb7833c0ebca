// Matrix products.
#include "bind/arguments.h"

#include "ops/matmul/matmul.h"

static int matmul(lua_State *L) {
  ca_check_options(L, 3, "engine");
  ca_matmul_engine engine = ca_option_choice(L, 3, "engine", "auto, native, clblast");
  if (engine == CA_MATMUL_CLBLAST) ca_check_trusted(L, "the engine 'clblast'");
  const ca_array *beside = ca_test_array(L, 2);
  const ca_array *a = beside ? ca_check_array_beside(L, 1, beside) : ca_check_array(L, 1);
  const ca_array *b = ca_check_array_beside(L, 2, a);
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_matmul(a, b, engine, result));
  return ca_return_array_or_item(L, result);
}

void ca_open_matmul(lua_State *L) {
  static const ca_lua_function functions[] = {{"matmul", matmul, 0}, {0}};
  ca_register(L, functions);
}
