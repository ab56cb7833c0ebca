// Reads the logs of clang-based compilers, whose errors come in two orders:
//   FILE:LINE:COLUMN: error: MESSAGE                      NVIDIA, Intel, AMD, Mesa, Oclgrind
//   error: FILE:LINE:COLUMN[ <Spelling=...>]: MESSAGE     PoCL
#include "template/template.h"

#include "template/source_map.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ERRORS = 8, MAX_MESSAGE_BYTES = 300, MAX_RAW_LINES = 12 };

typedef struct slice {
  const char *start, *end;
} slice;

typedef struct log_error {
  slice message;
  size_t line, column; // line 0: not in the source
  size_t repeats;
} log_error;

typedef struct error_list {
  log_error errors[MAX_ERRORS];
  size_t count, left_out;
} error_list;

static size_t length_of(slice text) { return (size_t)(text.end - text.start); }

static const char *find(slice text, const char *word) {
  return memmem(text.start, length_of(text), word, strlen(word));
}

static slice next_line(const char **cursor) {
  slice line = {*cursor, *cursor + strcspn(*cursor, "\r\n")};
  *cursor = line.end + strspn(line.end, "\r\n");
  return line;
}

static const char *read_number(const char *colon, size_t *number) {
  if (colon[0] != ':' || colon[1] < '0' || colon[1] > '9') return NULL;
  char *end;
  *number = strtoul(colon + 1, &end, 10);
  return end;
}

// Returns the end of the first ":LINE:COLUMN", or NULL.
static const char *read_place(slice text, log_error *error) {
  for (const char *at = text.start; at < text.end; at++) {
    const char *end = read_number(at, &error->line);
    if (end) end = read_number(end, &error->column);
    if (!end) continue;
    bool is_header = at - text.start >= 2 && at[-2] == '.' && at[-1] == 'h';
    if (is_header || find((slice){text.start, at}, "<built-in>")) error->line = 0;
    return end;
  }
  error->line = 0;
  return NULL;
}

static bool read_error(slice line, log_error *error) {
  const char *label = find(line, "error: ");
  if (!label) return false;
  *error = (log_error){.message = {label + strlen("error: "), line.end}};
  if (read_place((slice){line.start, label}, error)) return true;
  if (label != line.start) return false; // a line of source that the log quotes
  const char *place_end = read_place(error->message, error);
  const char *separator = place_end ? find((slice){place_end, line.end}, ": ") : NULL;
  if (separator) error->message.start = separator + 2;
  return true;
}

static void remember(error_list *list, const log_error *error) {
  size_t length = length_of(error->message);
  for (size_t i = 0; i < list->count; i++) {
    slice known = list->errors[i].message;
    if (length_of(known) != length || memcmp(known.start, error->message.start, length) != 0)
      continue;
    list->errors[i].repeats++;
    return;
  }
  if (list->count < MAX_ERRORS)
    list->errors[list->count++] = *error;
  else
    list->left_out++;
}

static bool find_offset(const ca_source *source, const log_error *error, size_t *offset) {
  const char *text = ca_text_string(&source->text), *start = text;
  const char *text_end = text + source->text.length;
  if (!error->line) return false;
  for (size_t line = 1; line < error->line; line++) {
    start = memchr(start, '\n', (size_t)(text_end - start));
    if (!start) return false;
    start++;
  }
  size_t length = strcspn(start, "\n"), column = error->column ? error->column - 1 : 0;
  *offset = (size_t)(start - text) + (column < length ? column : length);
  return true;
}

static void add_bounded(slice text, ca_text *explanation) {
  bool is_long = length_of(text) > MAX_MESSAGE_BYTES;
  ca_text_append(explanation, text.start, is_long ? MAX_MESSAGE_BYTES : length_of(text));
  if (is_long) ca_text_add(explanation, "...");
}

static void add_error(const ca_source *source, const log_error *error, ca_text *explanation) {
  size_t offset;
  bool is_placed = find_offset(source, error, &offset);
  if (is_placed) {
    ca_source_add_place(source, offset, explanation);
    ca_text_add(explanation, ": ");
  }
  add_bounded(error->message, explanation);
  if (error->repeats) ca_text_printf(explanation, " (and %zu more like it)", error->repeats);
  if (is_placed) ca_source_add_excerpt(source, offset, explanation);
}

static void add_raw_log(const char *log, ca_text *explanation) {
  log += strspn(log, " \t\r\n");
  if (!*log) ca_text_add(explanation, "the driver gave no build log");
  for (size_t count = 0; *log && count < MAX_RAW_LINES; count++) {
    if (count) ca_text_add(explanation, "\n");
    add_bounded(next_line(&log), explanation);
  }
  if (*log) ca_text_add(explanation, "\n...");
}

void ca_source_explain_log(const ca_source *source, const char *log, ca_text *explanation) {
  error_list list = {0};
  for (const char *cursor = log; *cursor;) {
    log_error error;
    if (read_error(next_line(&cursor), &error)) remember(&list, &error);
  }
  if (!list.count) add_raw_log(log, explanation);
  for (size_t i = 0; i < list.count; i++) {
    if (i) ca_text_add(explanation, "\n");
    add_error(source, &list.errors[i], explanation);
  }
  if (list.left_out) ca_text_printf(explanation, "\n(and %zu more errors)", list.left_out);
}
