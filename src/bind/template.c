// ca.template: renders and validates OpenCL source, with no device.
#include "bind/template.h"

#include "bind/arguments.h"
#include "template/literal.h"

#include <math.h>
#include <string.h>

enum { MAX_LIST_DEPTH = 8 };

// What a call allocates outside Lua. It is closed on return, and on an error too.
typedef struct workspace {
  ca_source source;
  ca_text value, error;
} workspace;

static int close_workspace(lua_State *L) {
  workspace *space = lua_touserdata(L, 1);
  ca_source_free(&space->source);
  ca_text_free(&space->value);
  ca_text_free(&space->error);
  return 0;
}

static workspace *push_workspace(lua_State *L) {
  return ca_push_closable(L, sizeof(workspace), close_workspace);
}

static ca_template check_source(lua_State *L) {
  const char *text = ca_check_string(L, 1, "the source");
  return (ca_template){"source", text, lua_rawlen(L, 1)};
}

// The parameter whose value is being written.
typedef struct parameter {
  const char *name;
  ca_text *text;
} parameter;

// Infinity and NaN stay floats, which every device has and which convert exactly.
static void add_number(lua_State *L, ca_text *text) {
  double value = lua_tonumber(L, -1);
  if (lua_isinteger(L, -1))
    ca_text_integer(text, lua_tointeger(L, -1));
  else if (isfinite(value))
    ca_text_double(text, value);
  else
    ca_text_float(text, (float)value);
}

static void add_string(lua_State *L, parameter target, bool is_element) {
  const char *string = lua_tostring(L, -1);
  if (strlen(string) != lua_rawlen(L, -1))
    ca_raise(L, "parameter '%s' holds a zero byte", target.name);
  if (is_element && !string[strspn(string, " \t\r\n")])
    ca_raise(L, "parameter '%s' has an empty string for an element", target.name);
  ca_text_add(target.text, string);
}

static void add_value(lua_State *L, parameter target, int depth);

// Every key is counted, so that a gap or a named field shows as a missing element.
static void add_list(lua_State *L, parameter target, int depth) {
  if (depth == MAX_LIST_DEPTH)
    ca_raise(L, "parameter '%s' is nested more than %d deep", target.name, MAX_LIST_DEPTH);
  luaL_checkstack(L, 3, NULL);
  lua_Integer count = 0;
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) count++;
  if (!count) ca_raise(L, "parameter '%s' is an empty list", target.name);
  if (depth) ca_text_add(target.text, "{");
  for (lua_Integer i = 1; i <= count; i++) {
    if (lua_rawgeti(L, -1, i) == LUA_TNIL)
      ca_raise(L, "parameter '%s' has no element %I", target.name, i);
    if (i > 1) ca_text_add(target.text, ", ");
    add_value(L, target, depth + 1);
    lua_pop(L, 1);
  }
  if (depth) ca_text_add(target.text, "}");
}

// Writes the value on top of the stack.
static void add_value(lua_State *L, parameter target, int depth) {
  switch (lua_type(L, -1)) {
  case LUA_TNUMBER: add_number(L, target.text); break;
  case LUA_TBOOLEAN: ca_text_integer(target.text, lua_toboolean(L, -1)); break;
  case LUA_TSTRING: add_string(L, target, depth > 0); break;
  case LUA_TTABLE: add_list(L, target, depth); break;
  default: ca_raise(L, "parameter '%s' holds %s", target.name, ca_describe(L, -1));
  }
  if (target.text->failed) ca_raise(L, "not enough host memory");
  if (target.text->length > CA_MAX_SOURCE_BYTES)
    ca_raise(L, "parameter '%s' is longer than the limit of %d bytes", target.name,
             CA_MAX_SOURCE_BYTES);
}

void ca_push_parameter_texts(lua_State *L, int index) {
  if (!lua_isnil(L, index) && !lua_istable(L, index))
    ca_raise(L, "the parameters must be a table, not %s", ca_describe(L, index));
  lua_newtable(L);
  if (lua_isnil(L, index)) return;
  int texts = lua_gettop(L);
  ca_text *scratch = &push_workspace(L)->value;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    if (lua_type(L, -2) != LUA_TSTRING)
      ca_raise(L, "parameter names must be strings, not %s", ca_describe(L, -2));
    add_value(L, (parameter){lua_tostring(L, -2), scratch}, 0);
    lua_pushvalue(L, -2);
    lua_pushstring(L, ca_text_string(scratch));
    lua_rawset(L, texts);
    ca_text_free(scratch);
  }
  lua_settop(L, texts);
}

const ca_hole *ca_push_holes(lua_State *L, int texts, size_t *count) {
  *count = 0;
  for (lua_pushnil(L); lua_next(L, texts); lua_pop(L, 1)) ++*count;
  ca_hole *holes = lua_newuserdatauv(L, *count * sizeof *holes, 0), *hole = holes;
  for (lua_pushnil(L); lua_next(L, texts); lua_pop(L, 1))
    *hole++ = (ca_hole){lua_tostring(L, -2), lua_tostring(L, -1)};
  return holes;
}

static int render(lua_State *L) {
  ca_template template = check_source(L);
  lua_settop(L, 2);
  ca_push_parameter_texts(L, 2);
  size_t count;
  const ca_hole *holes = ca_push_holes(L, 3, &count);
  workspace *space = push_workspace(L);
  if (!ca_source_render(&space->source, &template, holes, count, &space->error))
    ca_raise(L, "%s", ca_text_message(&space->error));
  lua_pushlstring(L, space->source.text.bytes, space->source.text.length);
  return 1;
}

static int validate(lua_State *L) {
  ca_template template = check_source(L);
  workspace *space = push_workspace(L);
  ca_source_append(&space->source, &template);
  if (ca_source_validate(&space->source, &space->error)) {
    lua_pushboolean(L, true);
    return 1;
  }
  luaL_pushfail(L);
  lua_pushstring(L, ca_text_message(&space->error));
  return 2;
}

void ca_open_templates(lua_State *L) {
  static const ca_lua_function functions[] = {
      {"render", render, 0}, {"validate", validate, 0}, {0}};
  lua_newtable(L);
  ca_register(L, functions);
  lua_setfield(L, -2, "template");
}
