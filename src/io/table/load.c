#include "io/table/layout.h"
#include "io/table/number.h"
#include "io/table/short_number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct loader {
  ca_runtime *runtime;
  const ca_table_options *options;
  ca_rows *rows;
  ca_row row;
  ca_layout layout;
  char **names;    // of all columns, or NULL
  int64_t *chosen; // the columns to load, from 0
  int64_t chosen_count;
  char decimal;         // once a number has shown it
  int64_t decimal_line; // of that number, while it could also be a mark of thousands
  ca_label first_decimal;
  bool is_decimal_sure;
  char *values;
  int64_t row_count, row_capacity;
  int64_t total_line; // of the last row so far, if it is labelled as a total
} loader;

static void close_loader(loader *self) {
  for (int64_t column = 0; self->names && column < self->layout.width; column++)
    free(self->names[column]);
  free(self->names);
  free(self->chosen);
  free(self->values);
  ca_rows_close(&self->rows);
}

// Reads up to the first row that starts at `line` or later.
static ca_status reach_line(loader *self, int64_t line) {
  do CA_TRY(ca_rows_next(self->rows, &self->row));
  while (self->row.count && self->row.line < line);
  return CA_OK;
}

static ca_status read_names(loader *self) {
  if (!self->layout.header_line) return CA_OK;
  CA_TRY(reach_line(self, self->layout.header_line));
  self->names = calloc(self->layout.width + 1, sizeof *self->names);
  if (!self->names) return CA_NO_HOST_MEMORY(self->runtime);
  for (int64_t column = 0; column < self->layout.width; column++) {
    const char *name = column < self->row.count ? self->row.cells[column] : "";
    self->names[column] = strdup(name + (*name == '\'' && ca_name_needs_guard(name + 1)));
    if (!self->names[column]) return CA_NO_HOST_MEMORY(self->runtime);
  }
  return CA_OK;
}

static ca_status refuse_name(const loader *self, const char *name, int64_t matches) {
  ca_text list = {0};
  for (int64_t column = 0; self->names && column < self->layout.width; column++)
    ca_text_printf(&list, "%s'%s'", column ? ", " : "", self->names[column]);
  ca_set_message(
      self->runtime, "%s named '%.200s'; %s%s", matches ? "several columns are" : "no column is",
      name, self->names ? "the columns are " : "the file has no header", ca_text_string(&list));
  ca_text_free(&list);
  return CA_BAD_INPUT;
}

// A name in another letter case counts if none is exact.
static ca_status find_name(const loader *self, const char *name, int64_t *found) {
  int64_t matches = 0;
  for (int pass = 0; pass < 2 && self->names && !matches; pass++)
    for (int64_t column = 0; column < self->layout.width; column++)
      if ((pass ? strcasecmp : strcmp)(self->names[column], name) == 0) *found = column, matches++;
  return matches == 1 ? CA_OK : refuse_name(self, name, matches);
}

static ca_status find_column(const loader *self, ca_table_column column, int64_t *found) {
  if (column.name) return find_name(self, column.name, found);
  *found = column.position > 0 ? column.position - 1 : column.position + self->layout.width;
  if (*found >= 0 && *found < self->layout.width) return CA_OK;
  return CA_FAIL(self->runtime, CA_BAD_INPUT,
                 "there is no column %" PRId64 ": they count from 1 to %" PRId64, column.position,
                 self->layout.width);
}

static ca_status choose_columns(loader *self) {
  const ca_table_column *columns = self->options->columns;
  self->chosen_count = columns ? self->options->column_count : self->layout.width;
  self->chosen = calloc(self->chosen_count + 1, sizeof *self->chosen);
  if (!self->chosen) return CA_NO_HOST_MEMORY(self->runtime);
  for (int64_t c = 0; c < self->chosen_count; c++) {
    self->chosen[c] = c;
    if (columns) CA_TRY(find_column(self, columns[c], &self->chosen[c]));
  }
  return CA_OK;
}

static ca_status refuse_cell(const loader *self, int64_t column, const char *fault,
                             const char *remedy) {
  const char *name = self->names ? self->names[column] : "";
  return CA_FAIL(self->runtime, CA_BAD_INPUT,
                 "line %" PRId64 ", column %" PRId64 "%s%.80s%s: '%.80s' %s%s", self->row.line,
                 column + 1, *name ? " (" : "", name, *name ? ")" : "", self->row.cells[column],
                 fault, remedy);
}

static ca_status refuse_text(const loader *self, int64_t column) {
  const char *cell = self->row.cells[column],
             *remedy = "; {columns = {...}} loads only some columns";
  ca_number number;
  if (ca_number_parse(cell, ',', &number) == CA_NUMBER_CELL)
    remedy = "; pass {thousands = ','}";
  else if (ca_number_parse(cell, '.', &number) == CA_NUMBER_CELL)
    remedy = "; pass {thousands = '.'}";
  else if (ca_number_parse(cell, ' ', &number) == CA_NUMBER_CELL)
    remedy = "; pass {thousands = ' '}";
  else if (self->row_count == 0 && self->names)
    remedy = "; {columns = {...}} loads only some columns, {skip = 1} passes over a title, and "
             "{header = 2} over a row of units";
  else if (self->row_count == 0)
    remedy = "; see the options header, skip, delimiter and columns";
  return refuse_cell(self, column, "is not a number", remedy);
}

// A file has one decimal mark.
static ca_status check_mark(loader *self, int64_t column, const ca_number *number) {
  if (!self->decimal) {
    self->decimal = number->mark;
    self->decimal_line = self->row.line;
    snprintf(self->first_decimal.text, sizeof self->first_decimal.text, "%s",
             self->row.cells[column]);
  }
  self->is_decimal_sure |= !number->could_be_grouped;
  if (number->mark == self->decimal) return CA_OK;
  return refuse_cell(self, column,
                     self->decimal == '.' ? "has a comma, but the decimal mark is a point"
                                          : "has a point, but the decimal mark is a comma",
                     "; see the options decimal and thousands");
}

// A point is doubted only between semicolons, which countries with a decimal comma use.
static ca_status check_decimal_is_sure(const loader *self) {
  if (!self->decimal || self->is_decimal_sure ||
      (self->decimal == '.' && self->layout.delimiter != ';'))
    return CA_OK;
  return CA_FAIL(self->runtime, CA_BAD_INPUT,
                 "line %" PRId64 ": '%s' could have a decimal mark or a mark of thousands: pass "
                 "{decimal = '%c'} or {thousands = '%c'}",
                 self->decimal_line, self->first_decimal.text, self->decimal, self->decimal);
}

static ca_status check_width(const loader *self) {
  int64_t count = self->row.count;
  while (count > self->layout.width && !*self->row.cells[count - 1]) count--;
  if (count == self->layout.width) return CA_OK;
  ca_number number;
  bool could_be_decimal = self->layout.delimiter == ',' && count + self->layout.width == 3 &&
                          ca_number_parse(self->row.cells[0], 0, &number) == CA_NUMBER_CELL;
  return CA_FAIL(self->runtime, CA_BAD_INPUT,
                 "line %" PRId64 " has %" PRId64 " cell%s, but the table has %" PRId64
                 " column%s%s",
                 self->row.line, count, count == 1 ? "" : "s", self->layout.width,
                 self->layout.width == 1 ? "" : "s",
                 could_be_decimal ? "; for decimal commas pass {decimal = ','}" : "");
}

static ca_status add_row(loader *self) {
  ca_dtype dtype = self->options->dtype;
  int64_t size = ca_dtype_size(dtype), row_bytes = self->chosen_count * size;
  if (self->row_count == self->row_capacity) {
    char *grown = realloc(self->values, (self->row_capacity = 2 * self->row_count + 1) * row_bytes);
    if (!grown) return CA_NO_HOST_MEMORY(self->runtime);
    self->values = grown;
  }
  bool is_real = dtype == CA_FLOAT32 || dtype == CA_FLOAT64;
  char sure_mark = (char)(self->is_decimal_sure ? self->decimal : 0);
  char *element = self->values + self->row_count * row_bytes;
  for (int64_t c = 0; c < self->chosen_count; c++, element += size) {
    int64_t column = self->chosen[c];
    ca_number number;
    if (is_real && ca_parse_short_number(self->row.cells[column], sure_mark, &number.value)) {
      ca_number_store(&number, dtype, element);
      continue;
    }
    if (ca_number_parse(self->row.cells[column], self->options->thousands, &number) == CA_TEXT_CELL)
      return refuse_text(self, column);
    if (number.mark && !(number.mark == self->decimal && self->is_decimal_sure))
      CA_TRY(check_mark(self, column, &number));
    if (!ca_number_store(&number, dtype, element))
      return refuse_cell(self, column, "does not fit in ", ca_dtype_name(dtype));
  }
  self->row_count++;
  return CA_OK;
}

static bool is_total(const char *label) {
  static const char *const labels[] = {"total", "totals", "total:", "grand total", "sum"};
  for (int l = 0; *label >= 'A' && l < CA_COUNT(labels); l++)
    if (strcasecmp(label, labels[l]) == 0) return true;
  return false;
}

// Where its label is not loaded, a spreadsheet's total would pass for data.
static ca_status check_no_total(const loader *self) {
  if (!self->total_line || self->options->most_rows != INT64_MAX) return CA_OK;
  return CA_FAIL(self->runtime, CA_BAD_INPUT,
                 "line %" PRId64 " is labelled as a total: {rows = %" PRId64
                 "} leaves it out, and {rows = %" PRId64 "} loads it",
                 self->total_line, self->row_count - 1, self->row_count);
}

static ca_status read_values(loader *self) {
  CA_TRY(reach_line(self, self->layout.data_line));
  while (self->row.count && self->row_count < self->options->most_rows) {
    if (!self->row.is_comment) {
      CA_TRY(check_width(self));
      CA_TRY(add_row(self));
      self->total_line = is_total(self->row.cells[0]) ? self->row.line : 0;
    }
    if (self->row_count < self->options->most_rows) CA_TRY(ca_rows_next(self->rows, &self->row));
  }
  CA_TRY(check_no_total(self));
  return check_decimal_is_sure(self);
}

ca_status ca_table_load(ca_device *device, const char *path, const ca_table_options *options,
                        ca_array *values, ca_text *names) {
  CA_IN_C_LOCALE;
  __attribute__((cleanup(close_loader))) loader self = {.runtime = device->runtime,
                                                        .options = options,
                                                        .decimal = options->decimal,
                                                        .is_decimal_sure = options->decimal};
  CA_TRY(ca_rows_open(self.runtime, path, options->skip, &self.rows));
  CA_TRY(ca_layout_find(self.runtime, self.rows, options, &self.layout));
  ca_rows_start(self.rows, self.layout.delimiter);
  CA_TRY(read_names(&self));
  CA_TRY(choose_columns(&self));
  CA_TRY(read_values(&self));
  ca_text_free(names);
  for (int64_t c = 0; self.names && c < self.chosen_count; c++)
    ca_text_append(names, self.names[self.chosen[c]], strlen(self.names[self.chosen[c]]) + 1);
  if (names->failed) return CA_NO_HOST_MEMORY(self.runtime);
  bool is_vector = options->is_vector && self.chosen_count <= 1;
  ca_shape shape = {is_vector ? 1 : 2, {self.row_count, self.chosen_count}};
  return ca_array_upload(device, options->dtype, &shape, self.values, values);
}
