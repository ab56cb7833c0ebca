// Tables of numbers as text.
#include "bind/file.h"
#include "bind/prompt.h"
#include "io/table/table.h"

#include <string.h>

#define DELIMITERS ",;\t |:"

// An option that is one of the characters of `valid`, or 0 if it is not set.
static char option_mark(lua_State *L, int options, const char *name, const char *valid) {
  if (!ca_push_option(L, options, name)) return 0;
  const char *mark = ca_check_string(L, -1, name);
  if (lua_rawlen(L, -1) != 1 || !*mark || !strchr(valid, *mark))
    ca_raise(L, "%s must be one of the characters \"%s\", not '%s'", name,
             luaL_gsub(L, valid, "\t", "\\t"), mark);
  return *mark;
}

static int64_t option_count(lua_State *L, const char *name, int64_t fallback) {
  int64_t count = ca_option_integer(L, CA_LOAD_OPTIONS, name, fallback);
  if (count < 0) ca_raise(L, "%s can't be negative", name);
  return count;
}

static int64_t option_header(lua_State *L) {
  if (!ca_push_option(L, CA_LOAD_OPTIONS, "header")) return -1;
  return lua_isboolean(L, -1) ? lua_toboolean(L, -1) : option_count(L, "header", 0);
}

static ca_table_column check_column(lua_State *L, int index) {
  if (lua_type(L, index) == LUA_TSTRING) return (ca_table_column){.name = lua_tostring(L, index)};
  return (ca_table_column){.position = ca_check_integer(L, index, "a column that is not a name")};
}

// Leaves what the columns point to on the stack.
static void check_columns(lua_State *L, ca_table_options *options) {
  options->is_vector = true;
  if (!ca_push_option(L, CA_LOAD_OPTIONS, "columns")) return;
  int given = lua_gettop(L);
  options->is_vector = !lua_istable(L, given);
  if (!options->is_vector) ca_check_list(L, given, "columns");
  options->column_count = options->is_vector ? 1 : (int64_t)lua_rawlen(L, given);
  if (options->column_count == 0) ca_raise(L, "columns must list at least one name or position");
  ca_table_column *columns = lua_newuserdatauv(L, options->column_count * sizeof *columns, 0);
  options->columns = columns;
  if (options->is_vector) *columns = check_column(L, given);
  for (int64_t c = 0; !options->is_vector && c < options->column_count; c++, lua_pop(L, 1)) {
    lua_rawgeti(L, given, c + 1);
    columns[c] = check_column(L, -1);
  }
}

static void check_marks(lua_State *L, ca_table_options *options) {
  options->delimiter = option_mark(L, CA_LOAD_OPTIONS, "delimiter", DELIMITERS);
  options->decimal = option_mark(L, CA_LOAD_OPTIONS, "decimal", ".,");
  options->thousands = option_mark(L, CA_LOAD_OPTIONS, "thousands", ".,' _");
  if (options->decimal && options->decimal == options->thousands)
    ca_raise(L, "decimal and thousands must differ");
  if (options->thousands == '.') options->decimal = ',';
  if (options->thousands == ',') options->decimal = '.';
}

static ca_table_options check_load_options(lua_State *L) {
  ca_check_options(L, CA_LOAD_OPTIONS,
                   "columns, dtype, header, skip, rows, delimiter, decimal, thousands");
  ca_device *device = ca_current_device(L);
  ca_table_options options = {
      .dtype = ca_option_dtype(L, CA_LOAD_OPTIONS, ca_dtype_default(device, CA_REAL)),
      .header_rows = option_header(L),
      .skip = option_count(L, "skip", 0),
      .most_rows = option_count(L, "rows", INT64_MAX)};
  if (ca_dtype_kind(options.dtype) == CA_COMPLEX) ca_raise(L, "a table can't load as complex");
  CA_CALL(L, ca_dtype_check(device, options.dtype));
  check_marks(L, &options);
  check_columns(L, &options);
  return options;
}

static int free_text(lua_State *L) {
  ca_text_free(lua_touserdata(L, 1));
  return 0;
}

static int load(lua_State *L, const char *path) {
  ca_table_options options = check_load_options(L);
  ca_device *device = ca_current_device(L);
  ca_text *names = ca_push_closable(L, sizeof *names, free_text);
  ca_array *values = ca_push_array(L);
  CA_FILE_CALL(L, ca_table_load(device, path, &options, values, names));
  if (names->length == 0) return 1;
  lua_newtable(L);
  for (size_t at = 0, column = 1; at < names->length; column++) {
    at += strlen(lua_pushstring(L, names->bytes + at)) + 1;
    lua_rawseti(L, -2, (lua_Integer)column);
  }
  ca_make_printable(L);
  return 2;
}

// Leaves what the names point to on the stack.
static void check_names(lua_State *L, ca_table_style *style) {
  if (!ca_push_option(L, CA_SAVE_OPTIONS, "names")) return;
  int given = lua_gettop(L);
  if (!lua_istable(L, given)) ca_raise(L, "names must be a list, not %s", ca_describe(L, given));
  style->name_count = (int64_t)lua_rawlen(L, given);
  const char **names = lua_newuserdatauv(L, style->name_count * sizeof *names, 0);
  style->names = names;
  for (int64_t n = 0; n < style->name_count; n++, lua_pop(L, 1)) {
    lua_rawgeti(L, given, n + 1);
    names[n] = ca_check_string(L, -1, "each name");
    if (strlen(names[n]) != lua_rawlen(L, -1)) ca_raise(L, "a name holds a zero byte");
  }
}

static char usual_delimiter(const char *extension, char decimal) {
  if (strcmp(extension, "csv") == 0) return decimal == ',' ? ';' : ',';
  return strcmp(extension, "tsv") == 0 ? '\t' : ' ';
}

static int save(lua_State *L, const char *path, const char *extension) {
  ca_check_options(L, CA_SAVE_OPTIONS, "names, delimiter, decimal");
  const ca_array *values = ca_check_array(L, CA_SAVED);
  ca_table_style style = {.delimiter = option_mark(L, CA_SAVE_OPTIONS, "delimiter", DELIMITERS),
                          .decimal = option_mark(L, CA_SAVE_OPTIONS, "decimal", ".,")};
  if (!style.decimal) style.decimal = '.';
  if (!style.delimiter) style.delimiter = usual_delimiter(extension, style.decimal);
  if (style.delimiter == style.decimal) ca_raise(L, "delimiter and decimal must differ");
  check_names(L, &style);
  CA_CALL(L, ca_table_check(values, &style));
  CA_FILE_CALL(L, ca_table_save(path, values, &style));
  return ca_return_saved(L);
}

const ca_file_format ca_table_format = {(const char *const[]){"csv", "tsv", "txt", NULL}, load,
                                        save};
