// Operators and element-wise functions.
#include "bind/arguments.h"

#include "bind/module.h"

static int apply(lua_State *L) {
  ca_function function = ca_variant(L);
  int count = ca_function_operands(function);
  ca_value values[2] = {{0}};
  const ca_array *beside = count == 2 && !ca_is_array(L, 1) ? ca_test_array(L, 2) : NULL;
  values[0] = ca_check_value(L, 1, beside);
  if (count == 2) values[1] = ca_check_value(L, 2, values[0].array);
  if (!values[0].array && !values[1].array) values[0].array = ca_check_array(L, 1);
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_apply(function, values, result));
  return 1;
}

// Lua passes a unary operator its operand twice, so only named functions count their arguments.
static int apply_named(lua_State *L) {
  int count = ca_function_operands(ca_variant(L));
  if (!lua_isnoneornil(L, count + 1))
    ca_raise(L, "takes %s", count == 1 ? "one argument" : "two arguments");
  if (ca_variant(L) != CA_MAKE_COMPLEX) return apply(L);
  lua_settop(L, 2);
  if (lua_isnil(L, 2)) lua_pushinteger(L, 0), lua_replace(L, 2);
  if (lua_type(L, 1) != LUA_TNUMBER || lua_type(L, 2) != LUA_TNUMBER) return apply(L);
  ca_push_scalar(
      L, &(ca_scalar){.kind = CA_COMPLEX, .re = lua_tonumber(L, 1), .im = lua_tonumber(L, 2)});
  return 1;
}

static int refuse_ordering(lua_State *L) {
  ca_raise(L, "Lua turns this comparison into one boolean; compare elements with %s",
           ca_variant(L) ? "a:le(b) or a:ge(b)" : "a:lt(b) or a:gt(b)");
}

// A limit that an integer dtype cannot reach clips nothing.
static bool clips_nothing(const ca_value *limit, ca_dtype dtype, bool is_low) {
  return !limit->array && limit->scalar.kind == CA_INTEGER && ca_dtype_kind(dtype) == CA_INTEGER &&
         !ca_integer_fits(limit->scalar.integer, dtype) && (limit->scalar.integer < 0) == is_low;
}

static int clip(lua_State *L) {
  ca_check_last(L, 3, "it takes the array and two limits");
  lua_settop(L, 3);
  const ca_array *array = ca_check_array(L, 1);
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_copy_as(array, array->dtype, result));
  for (int index = 2; index <= 3; index++) {
    if (lua_isnil(L, index)) continue;
    ca_value values[] = {ca_array_value(result), ca_check_value(L, index, array)};
    if (!clips_nothing(&values[1], array->dtype, index == 2))
      CA_CALL(L, ca_apply(index == 2 ? CA_MAXIMUM : CA_MINIMUM, values, result));
  }
  return 1;
}

void ca_open_elementwise(lua_State *L) {
#define NAMED(enumerator, name, ...) {#name, apply_named, CA_##enumerator},
  static const ca_lua_function functions[] = {{"clip", clip, 0}, CA_FUNCTIONS(NAMED){0}};
  static const ca_lua_function metamethods[] = {{"__add", apply, CA_ADD},
                                                {"__sub", apply, CA_SUBTRACT},
                                                {"__mul", apply, CA_MULTIPLY},
                                                {"__div", apply, CA_DIVIDE},
                                                {"__idiv", apply, CA_FLOOR_DIVIDE},
                                                {"__mod", apply, CA_MODULO},
                                                {"__pow", apply, CA_POWER},
                                                {"__unm", apply, CA_NEGATIVE},
                                                {"__band", apply, CA_AND},
                                                {"__bor", apply, CA_OR},
                                                {"__bxor", apply, CA_XOR},
                                                {"__bnot", apply, CA_INVERT},
                                                {"__shl", apply, CA_SHIFT_LEFT},
                                                {"__shr", apply, CA_SHIFT_RIGHT},
                                                {"__lt", refuse_ordering, 0},
                                                {"__le", refuse_ordering, 1},
                                                {0}};
  ca_register(L, functions);
  luaL_getmetatable(L, CA_ARRAY_KEY);
  ca_register(L, metamethods);
  lua_pop(L, 1);
}
