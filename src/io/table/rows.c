#include "io/table/rows.h"

#include "device/shared_library.h"
#include "io/file.h"
#include "template/text.h"

#include <csv.h>
#include <inttypes.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#define CSV_FUNCTIONS(X) \
  X(csv_init) X(csv_fini) X(csv_free) X(csv_parse) X(csv_set_delim) X(csv_set_blk_size) X(csv_fwrite)
// clang-format on
CA_SHARED_LIBRARY(libcsv, CSV_FUNCTIONS, "libcsv3", "libcsv.so.3")

enum { BLOCK_BYTES = 1 << 16 };

struct ca_rows {
  libcsv lib;
  struct csv_parser parser;
  ca_runtime *runtime;
  FILE *file;
  char line_end, delimiter;
  int64_t skip, first_byte, position, line_number;
  char *line;
  size_t line_capacity;
  int64_t line_length; // negative at the end of the file
  ca_text unquoted;    // the cells that libcsv gave, each ended by a zero
  bool row_has_ended;
  char **cells;
  int64_t cell_capacity;
  char block[BLOCK_BYTES];
};

// Looks at the first bytes for a byte-order mark, and for lines that end as on old Macs.
static ca_status examine_start(ca_rows *self) {
  char start[BLOCK_BYTES];
  size_t size = fread(start, 1, sizeof start, self->file);
  if (size >= 2 && (memcmp(start, "\xFF\xFE", 2) == 0 || memcmp(start, "\xFE\xFF", 2) == 0))
    return CA_FAIL(self->runtime, CA_BAD_INPUT, "its text is UTF-16: save it as UTF-8");
  self->first_byte = size >= 3 && memcmp(start, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
  self->line_end =
      !memchr(start, '\n', size) && size && memchr(start, '\r', size - 1) ? '\r' : '\n';
  return CA_OK;
}

ca_status ca_rows_open(ca_runtime *runtime, const char *path, int64_t skip, ca_rows **rows) {
  ca_rows *self = *rows = calloc(1, sizeof *self);
  int64_t size;
  if (!self) return CA_NO_HOST_MEMORY(runtime);
  self->runtime = runtime;
  self->skip = skip;
  CA_TRY(open_libcsv(runtime, &self->lib));
  CA_TRY(ca_file_open(runtime, path, &self->file, &size));
  setvbuf(self->file, self->block, _IOFBF, sizeof self->block);
  __fsetlocking(self->file, FSETLOCKING_BYCALLER);
  self->lib.csv_init(&self->parser, 0);
  self->lib.csv_set_blk_size(&self->parser, BLOCK_BYTES);
  return examine_start(self);
}

void ca_rows_close(ca_rows **rows) {
  ca_rows *self = *rows;
  if (!self) return;
  if (self->file) self->lib.csv_free(&self->parser);
  ca_file_close(&self->file);
  ca_text_free(&self->unquoted);
  free(self->line);
  free(self->cells);
  free(self);
  *rows = NULL;
}

void ca_rows_start(ca_rows *rows, char delimiter) {
  fseek(rows->file, rows->first_byte, SEEK_SET);
  rows->position = rows->line_number = 0;
  rows->delimiter = delimiter;
  rows->lib.csv_set_delim(&rows->parser, delimiter);
}

int64_t ca_rows_position(const ca_rows *rows) { return rows->position; }

static ca_status pad_line(ca_rows *self) {
  size_t length = self->line_length;
  if (self->line_capacity < length + CA_CELL_PADDING) {
    char *grown = realloc(self->line, length + CA_CELL_PADDING);
    if (!grown) return CA_NO_HOST_MEMORY(self->runtime);
    self->line = grown;
    self->line_capacity = length + CA_CELL_PADDING;
  }
  memset(self->line + length, 0, CA_CELL_PADDING);
  return CA_OK;
}

static ca_status read_line(ca_rows *self) {
  do self->line_length = getdelim(&self->line, &self->line_capacity, self->line_end, self->file);
  while (++self->line_number <= self->skip && self->line_length >= 0);
  if (self->line_length < 0) return feof(self->file) ? CA_OK : ca_system_failure(self->runtime);
  self->position += self->line_length;
  if (memchr(self->line, '\0', self->line_length))
    return CA_FAIL(self->runtime, CA_BAD_INPUT,
                   "line %" PRId64 " holds a zero byte, so the file is not UTF-8 text",
                   self->line_number);
  char *end = self->line + self->line_length;
  while (end > self->line && (end[-1] == '\n' || end[-1] == '\r')) *--end = '\0';
  self->line_length = end - self->line;
  if (self->delimiter == ' ')
    for (char *tab = self->line; (tab = strchr(tab, '\t'));) *tab = ' ';
  return pad_line(self);
}

// With no-break spaces, which come along when cells are copied from a web page.
static char *trimmed(char *first, char *end) {
  *end = '\0';
  if ((signed char)*first > ' ' && (signed char)end[-1] > ' ') return first;
  for (;; first++)
    if (first[0] == '\xC2' && end - first > 1 && first[1] == '\xA0')
      first++;
    else if (first == end || (*first != ' ' && *first != '\t'))
      break;
  for (; end > first; end--)
    if (end[-1] == '\xA0' && end - first > 1 && end[-2] == '\xC2')
      end--;
    else if (end[-1] != ' ' && end[-1] != '\t')
      break;
  *end = '\0';
  return first;
}

static ca_status split(ca_rows *self, char *at, const char *end, char delimiter, ca_row *row) {
  bool has_content = false;
  int64_t count = 0;
  for (char *stop; at <= end; at = stop + 1) {
    if (count == self->cell_capacity) {
      char **grown = reallocarray(self->cells, 2 * count + 1, sizeof *grown);
      if (!grown) return CA_NO_HOST_MEMORY(self->runtime);
      self->cells = grown;
      self->cell_capacity = 2 * count + 1;
    }
    stop = strchrnul(at, delimiter);
    if (stop == at && self->delimiter == ' ') continue;
    has_content |= *(self->cells[count++] = trimmed(at, stop)) != '\0';
  }
  row->cells = self->cells;
  // A lone "" is how a table of one column shows a missing value.
  row->count = has_content || (count == 1 && !delimiter) ? count : 0;
  return CA_OK;
}

static void add_cell(void *text, size_t length, void *context) {
  ca_rows *self = context;
  if (length) ca_text_append(&self->unquoted, text, length);
  ca_text_append(&self->unquoted, "", 1);
}

static void end_row(int last, void *context) {
  (void)last;
  ((ca_rows *)context)->row_has_ended = true;
}

static bool parse(ca_rows *self, const char *text, size_t length) {
  return self->lib.csv_parse(&self->parser, text, length, add_cell, end_row, self) == length;
}

// Takes in further lines while a quote is open.
static ca_status split_quoted(ca_rows *self, const char *text, ca_row *row) {
  ca_status status = CA_OK;
  self->unquoted.length = 0;
  for (self->row_has_ended = false; status == CA_OK; text = self->line) {
    if (!parse(self, text, strlen(text)) || !parse(self, "\n", 1) || self->unquoted.failed)
      status = CA_NO_HOST_MEMORY(self->runtime);
    else if (self->row_has_ended || row->is_comment)
      break;
    else if ((status = read_line(self)) == CA_OK && self->line_length < 0)
      status = CA_FAIL(self->runtime, CA_BAD_INPUT, "line %" PRId64 ": a quote is never closed",
                       row->line);
  }
  self->lib.csv_fini(&self->parser, NULL, NULL, NULL);
  if (status != CA_OK || self->unquoted.length == 0) return status;
  size_t length = self->unquoted.length - 1;
  ca_text_append(&self->unquoted, (char[CA_CELL_PADDING]){0}, CA_CELL_PADDING);
  if (self->unquoted.failed) return CA_NO_HOST_MEMORY(self->runtime);
  return split(self, self->unquoted.bytes, self->unquoted.bytes + length, '\0', row);
}

ca_status ca_rows_next(ca_rows *rows, ca_row *row) {
  for (row->count = 0; row->count == 0;) {
    CA_TRY(read_line(rows));
    if (rows->line_length < 0) break;
    char *text = rows->line, *end = text + rows->line_length;
    size_t hashes = *text == '#' ? strspn(text, "#") : 0;
    row->line = rows->line_number;
    row->is_comment = hashes && (text[hashes] == ' ' || !text[hashes]);
    if (row->is_comment) text += hashes;
    if (row->line == 1 && strncasecmp(text, "sep=", 4) == 0) continue; // a hint for Excel
    // Splitting in place is twice as fast, and most lines of numbers have no quotes.
    CA_TRY(strchr(text, '"') ? split_quoted(rows, text, row)
                             : split(rows, text, end, rows->delimiter, row));
  }
  return CA_OK;
}

ca_status ca_write_quoted(ca_runtime *runtime, FILE *file, const char *text) {
  libcsv lib;
  CA_TRY(open_libcsv(runtime, &lib));
  return lib.csv_fwrite(file, text, strlen(text)) == 0 ? CA_OK : ca_system_failure(runtime);
}
