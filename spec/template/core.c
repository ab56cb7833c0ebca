// Gives the specs the parts of the template layer that Lua can't reach, and a driver's compiler.
// Links: -Wl,-z,nodelete
#include "template/literal.h"
#include "template/template.h"

#include <CL/cl.h>
#include <lauxlib.h>
#include <string.h>

enum { MAX_HOLES = 8, MAX_INCLUDES = 8 };

static ca_template includes[MAX_INCLUDES + 1];

static const ca_template *find_include(const char *name) {
  for (const ca_template *file = includes; file->name; file++)
    if (strcmp(file->name, name) == 0) return file;
  return NULL;
}

// Reads and pops a table of names and strings, whose owner keeps the strings alive.
static size_t pop_pairs(lua_State *L, ca_hole *pairs, size_t limit) {
  size_t count = 0;
  if (lua_istable(L, -1))
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
      if (count < limit) pairs[count++] = (ca_hole){lua_tostring(L, -2), lua_tostring(L, -1)};
  lua_pop(L, 1);
  return count;
}

static void read_includes(lua_State *L) {
  ca_hole files[MAX_INCLUDES];
  lua_getfield(L, 1, "includes");
  size_t count = pop_pairs(L, files, MAX_INCLUDES);
  for (size_t i = 0; i < count; i++)
    includes[i] = (ca_template){files[i].name, files[i].value, strlen(files[i].value)};
  includes[count].name = NULL;
}

// Renders and pops {name, text, holes}.
static bool render_piece(lua_State *L, ca_source *source, ca_text *error) {
  ca_template template;
  ca_hole holes[MAX_HOLES];
  for (int field = 1; field <= 3; field++) lua_geti(L, -field, field);
  size_t count = pop_pairs(L, holes, MAX_HOLES);
  template.name = lua_tostring(L, -2);
  template.text = lua_tolstring(L, -1, &template.length);
  lua_pop(L, 3);
  return ca_source_render(source, &template, holes, count, error);
}

// Returns the text, or nil and the error. Frees both.
static int push_outcome(lua_State *L, bool ok, ca_text *text, ca_text *error) {
  lua_pushstring(L, ok ? ca_text_string(text) : NULL);
  if (!ok) lua_pushstring(L, ca_text_string(error));
  ca_text_free(text);
  ca_text_free(error);
  return ok ? 1 : 2;
}

// assemble{piece..., includes = {name = text}, log = text}: the valid source, or the log explained.
static int assemble(lua_State *L) {
  ca_source source = {.find_include = find_include};
  ca_text error = {0};
  read_includes(L);
  bool ok = true;
  for (int i = 1; ok && lua_geti(L, 1, i) != LUA_TNIL; i++) ok = render_piece(L, &source, &error);
  ok = ok && ca_source_validate(&source, &error);
  if (ok && lua_getfield(L, 1, "log") != LUA_TNIL) {
    ca_source_explain_log(&source, lua_tostring(L, -1), &error);
    ok = false;
  }
  int results = push_outcome(L, ok, &source.text, &error);
  ca_source_free(&source);
  return results;
}

static int format_float(lua_State *L) {
  ca_text text = {0}, error = {0};
  ca_text_float(&text, (float)luaL_checknumber(L, 1));
  return push_outcome(L, true, &text, &error);
}

// table(name, type, width, count, packed numbers)
static int format_table(lua_State *L) {
  static const char *const types[] = {"float", "double", NULL};
  ca_table table = {luaL_checkstring(L, 1), luaL_checkoption(L, 2, NULL, types),
                    luaL_checkinteger(L, 3), luaL_checkinteger(L, 4), luaL_checkstring(L, 5)};
  ca_text text = {0}, error = {0};
  return push_outcome(L, ca_text_table(&text, &table, &error), &text, &error);
}

static cl_device_id first_device(lua_State *L) {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  clGetPlatformIDs(16, platforms, &count);
  cl_device_id device = NULL;
  for (cl_uint i = 0; i < count && i < 16 && !device; i++)
    clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  if (!device) luaL_error(L, "no OpenCL device");
  return device;
}

// compile(source): whether the driver builds it, and its log. Nothing of clarray takes part.
static int compile(lua_State *L) {
  static cl_context context;
  static char log[1 << 16];
  const char *text = luaL_checkstring(L, 1);
  cl_device_id device = first_device(L);
  if (!context) context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
  lua_pushboolean(L, clBuildProgram(program, 1, &device, "-cl-std=CL1.2 -w", NULL, NULL) == 0);
  log[0] = '\0';
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
  clReleaseProgram(program);
  lua_pushstring(L, log);
  return 2;
}

int luaopen_spec_template_core(lua_State *L) {
  static const luaL_Reg functions[] = {{"assemble", assemble},
                                       {"float", format_float},
                                       {"table", format_table},
                                       {"compile", compile},
                                       {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
