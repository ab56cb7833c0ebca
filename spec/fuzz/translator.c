// Takes the input as the body of a Lua function, which is compiled but never run. After a zero
// byte, each five bytes replace an instruction, as another compiler might. A translation must
// validate.
#include "bind/compiled.h"
#include "template/template.h"
#include "translate/bytecode.h"

#include <assert.h>
#include <string.h>

static ca_found helper;

static ca_found math_or_nil(const char *name) {
  for (int position = 0; ca_math_name(position); position++)
    if (strcmp(name, ca_math_name(position)) == 0)
      return (ca_found){CA_FOUND_MATH, .math = position};
  return (ca_found){.kind = CA_FOUND_NIL};
}

// A capital letter says what a global or a field holds.
static ca_found found_under(const char *name) {
  static const ca_array vector = {.dtype = CA_UINT8, .shape = {1, {5}}, .strides = {1}};
  static const ca_array matrix = {.dtype = CA_FLOAT32, .shape = {2, {3, 3}}, .strides = {1, 3}};
  switch (*name) {
  case 'B': return (ca_found){.kind = CA_FOUND_TRUE};
  case 'I': return (ca_found){CA_FOUND_INTEGER, .number = ca_integer_scalar(7)};
  case 'R': return (ca_found){CA_FOUND_REAL, .number = ca_real_scalar(0.5)};
  case 'V': return (ca_found){CA_FOUND_ARRAY, &vector, .array = &vector};
  case 'M': return (ca_found){CA_FOUND_ARRAY, &matrix, .array = &matrix};
  case 'T': return (ca_found){.kind = CA_FOUND_TABLE, .identity = name};
  case 'S': return (ca_found){CA_FOUND_OTHER, .description = "a string"};
  case 'F': return helper;
  default: return strcmp(name, "math") == 0 ? found_under("T") : math_or_nil(name);
  }
}

static void look(ca_host *host, int capture, const ca_path *path) {
  const char *name = path->step == CA_FIELD ? path->name : path->step == CA_UPVALUE ? "T" : "I";
  host->found[capture] = found_under(name);
}

static bool compile(lua_State *L, const char *body, size_t size, ca_found *function) {
  lua_pushliteral(L, "return function(x, y) ");
  lua_pushlstring(L, body, size);
  lua_pushliteral(L, "\nend");
  lua_concat(L, 3);
  if (luaL_loadstring(L, lua_tostring(L, -1)) != LUA_OK) return false;
  *function = (ca_found){.kind = CA_FOUND_FUNCTION, .identity = function};
  function->bytecode.bytes = ca_push_bytecode(L, &function->bytecode.size);
  return true;
}

// The chunk only makes the function, so that is its first inner one.
static ca_prototype *read_function(ca_translation *translation, const ca_found *chunk) {
  ca_prototype outer;
  assert(
      ca_read_bytecode(&translation->arena, chunk->bytecode.bytes, chunk->bytecode.size, &outer));
  return outer.inner;
}

static void translate(ca_host *host, size_t variety, const uint8_t *patches, size_t size) {
  static ca_runtime runtime;
  ca_translation *translation =
      ca_translation_new(&(ca_request){variety % 3, 2, CA_DTYPE_COUNT, CA_FLOAT64,
                                       .dtypes = {CA_INT32, variety % 2 ? CA_FLOAT32 : CA_INT64}});
  ca_prototype *function = read_function(translation, host->found);
  for (size_t at = 0; at + 5 <= size; at += 5)
    memcpy(&function->code[patches[at] % function->code_count], patches + at + 1, 4);
  translation->captures[0].prototype = function;
  if (ca_translate(&runtime, host, translation) == CA_OK) {
    ca_source source = {0};
    ca_text error = {0};
    ca_template code = {"translation", translation->code.bytes, translation->code.length};
    ca_source_append(&source, &code);
    assert(ca_source_validate(&source, &error));
    assert(ca_translation_fits(translation, host));
    ca_source_free(&source);
  }
  ca_counted_release(&translation->counted);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static ca_host host = {.look = look};
  lua_State *L = luaL_newstate();
  luaL_loadstring(L, "return function(p, q) if q then return q, p + 1 end return p end");
  lua_call(L, 0, 1);
  helper = (ca_found){.kind = CA_FOUND_FUNCTION, .identity = &helper};
  helper.bytecode.bytes = ca_push_bytecode(L, &helper.bytecode.size);
  size_t body = strnlen((const char *)bytes, size), patches = ca_min(body + 1, size);
  if (compile(L, (const char *)bytes, body, host.found))
    translate(&host, body, bytes + patches, size - patches);
  lua_close(L);
  return 0;
}
