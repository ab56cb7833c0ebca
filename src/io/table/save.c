#include "io/chunks.h"
#include "io/file.h"
#include "io/table/number.h"
#include "io/table/rows.h"
#include "io/table/table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static int64_t width_of(const ca_array *values) {
  return values->shape.ndim == 2 ? values->shape.dims[1] : 1;
}

ca_status ca_table_check(const ca_array *values, const ca_table_style *style) {
  ca_runtime *runtime = ca_array_runtime(values);
  if (values->shape.ndim > 2)
    return CA_FAIL(runtime, CA_BAD_INPUT, "a table is {rows} or {rows, columns}, not %s",
                   ca_shape_label(&values->shape).text);
  if (ca_dtype_kind(values->dtype) == CA_COMPLEX)
    return CA_FAIL(runtime, CA_BAD_INPUT,
                   "a table can't be complex: save its :real() and :imag(), or use .npy");
  if (style->names && style->name_count != width_of(values))
    return CA_FAIL(runtime, CA_BAD_INPUT, "%" PRId64 " names do not match %" PRId64 " columns",
                   style->name_count, width_of(values));
  for (int64_t n = 0; style->names && style->delimiter == ' ' && n < style->name_count; n++)
    if (!*style->names[n])
      return CA_FAIL(runtime, CA_BAD_INPUT,
                     "name %" PRId64 " is empty, which can't show between spaces", n + 1);
  return CA_OK;
}

bool ca_name_needs_guard(const char *name) {
  ca_number number;
  name += strspn(name, "' \t\r\n");
  return *name && (strchr("=+-@", *name) || ca_number_parse(name, 0, &number) != CA_TEXT_CELL);
}

static ca_status write_name(ca_output *output, const char *name, char delimiter) {
  char *cell;
  if (asprintf(&cell, "%s%s", ca_name_needs_guard(name) ? "'" : "", name) < 0)
    return CA_NO_HOST_MEMORY(output->runtime);
  // A spreadsheet may split at another delimiter than ours, so each of them is quoted.
  bool is_plain = *name && !strpbrk(name, ",;|\t\"\r\n#") && !strchr(name, delimiter) &&
                  strncasecmp(name, "sep=", 4) != 0;
  ca_status status = is_plain ? ca_output_write(output, cell, (int64_t)strlen(cell))
                              : ca_write_quoted(output->runtime, output->file, cell);
  free(cell);
  return status;
}

static ca_status write_header(ca_output *output, const ca_table_style *style) {
  for (int64_t column = 0; column < style->name_count; column++) {
    CA_TRY(write_name(output, style->names[column], style->delimiter));
    CA_TRY(ca_output_write(output, column + 1 < style->name_count ? &style->delimiter : "\n", 1));
  }
  return CA_OK;
}

// Returns the length. Alone on its line, 1,5 would read as two columns, so there it gets quotes.
static int format_cell(const ca_array *values, const void *element, char decimal, char *text) {
  int length = ca_number_format(values->dtype, element, text);
  char *point = decimal == '.' ? NULL : strchr(text, '.');
  if (!point) return length;
  *point = decimal;
  if (width_of(values) > 1) return length;
  memmove(text + 1, text, length);
  text[0] = text[length + 1] = '"';
  return length + 2;
}

static ca_status write_values(ca_output *output, const ca_array *values,
                              const ca_table_style *style) {
  CA_SCOPED_CHUNKS(chunks);
  CA_TRY(ca_chunks_open(values, 1, &chunks));
  for (int64_t written = 0; ca_chunks_remain(&chunks);) {
    CA_TRY(ca_chunks_next(&chunks));
    for (int64_t at = 0; at < chunks.size; at += ca_dtype_size(values->dtype)) {
      char text[CA_NUMBER_BYTES + 2];
      int length = format_cell(values, chunks.bytes + at, style->decimal, text);
      text[length] = (char)(++written % width_of(values) ? style->delimiter : '\n');
      CA_TRY(ca_output_write(output, text, length + 1));
    }
  }
  return CA_OK;
}

ca_status ca_table_save(const char *path, const ca_array *values, const ca_table_style *style) {
  CA_IN_C_LOCALE;
  CA_SCOPED_OUTPUT(output);
  CA_TRY(ca_output_open(ca_array_runtime(values), path, &output));
  CA_TRY(write_header(&output, style));
  CA_TRY(write_values(&output, values, style));
  return ca_output_commit(&output);
}
