// Reads and writes tables of numbers as text: CSV, TSV, and columns between spaces.
#ifndef CA_IO_TABLE_TABLE_H
#define CA_IO_TABLE_TABLE_H

#include "array/array.h"
#include "template/text.h"

typedef struct ca_table_column {
  const char *name; // or if that is NULL:
  int64_t position; // from 1, or from the end if negative
} ca_table_column;

typedef struct ca_table_options {
  ca_dtype dtype;                     // not complex
  char delimiter, decimal, thousands; // 0 finds the first two from the file
  int64_t header_rows;                // negative finds the header from the file
  int64_t skip, most_rows;
  const ca_table_column *columns; // NULL for all
  int64_t column_count;
  bool is_vector; // one column gives {rows}, and not {rows, 1}
} ca_table_options;

// `names` gets the name of each loaded column, ended by a zero, or nothing if there is no header.
ca_status ca_table_load(ca_device *device, const char *path, const ca_table_options *options,
                        ca_array *values, ca_text *names);

typedef struct ca_table_style {
  char delimiter, decimal;
  const char *const *names; // NULL for no header
  int64_t name_count;
} ca_table_style;

// Refuses an array that is no table, or does not match its names.
ca_status ca_table_check(const ca_array *values, const ca_table_style *style);
ca_status ca_table_save(const char *path, const ca_array *values, const ca_table_style *style);

// Whether a reader would take a column's name for a formula or a value. Such a name is saved after
// an apostrophe, which loading takes off again.
bool ca_name_needs_guard(const char *name);

#endif
